#include "estimators/step_baseline/baseline_likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace plateau {

void BaselineLikelihood::start_from(FitPoint start) {
  current_ = std::move(start);
  damping_ = 0;
  reach_ = 0;
  step_.coefficients.assign(current_.coefficients.size(), 0.0);
  step_.jumps.assign(current_.jumps.size(), 0.0);
  trial_.jumps.resize(current_.jumps.size());
}

bool BaselineLikelihood::move_trial(double fraction) {
  trial_.coefficients = current_.coefficients;
  add_scaled(trial_.coefficients, fraction, step_.coefficients);
  // Unclipped, the last few jumps overshoot and double the number of passes. They must still be
  // able to keep pace with the predictors.
  return move_jumps(
      {current_.jumps.data(), step_.jumps.data(), fraction, std::max(1.0, fraction * reach_)},
      trial_.jumps);
}

double BaselineLikelihood::try_step(double fraction) {
  if (!move_trial(fraction)) return kMissing;
  const double value = evaluate(trial_, damping_, system_) - steering_->cost(trial_.coefficients);
  return std::isfinite(value) && system_.is_finite() ? value : kMissing;
}

// Where the likelihood is not concave, lean towards the information that EM uses, only as far as
// is needed. The fit then climbs the same hill that EM would, in far fewer steps.
NewtonStep BaselineLikelihood::accept_and_plan() {
  constexpr double kDampingFactor = 4;
  constexpr double kLeastDamping = 1.0 / 64;
  std::optional<double> baseline_decrement;
  Direction direction;
  while (true) {
    baseline_decrement = eliminate(trial_.jumps, system_);
    if (baseline_decrement) direction = steering_->plan(system_, trial_.coefficients);
    if ((baseline_decrement && direction.concave) || damping_ == 1) break;
    damping_ = std::clamp(kDampingFactor * damping_, kLeastDamping, 1.0);
    evaluate(trial_, damping_, system_);
  }
  const bool exact = damping_ == 0;
  damping_ = damping_ > kLeastDamping ? damping_ / kDampingFactor : 0;
  std::swap(current_, trial_);
  if (!baseline_decrement)
    fail(Fault::fit,
         "The baseline hazard left the range of the numbers that can be computed. Simplify the "
         "model.");
  step_.coefficients = std::move(direction.step);
  reach_ = back_substitute(current_.jumps, step_);
  return {
      .decrement = *baseline_decrement + direction.decrement, .reach = reach_, .concave = exact};
}

void BaselineLikelihood::finish() {
  move_trial(1);
  std::swap(current_, trial_);
}

BaselineNoise chain_between(std::span<const std::size_t> nodes, std::span<const double> decay,
                            std::span<const double> inverse_pivot, std::span<double> share) {
  BaselineNoise noise{std::vector<double>(nodes.size()), std::vector<double>(nodes.size()), {}};
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    double carry = nodes[node] > nodes[node - 1] ? 1 : 0;
    for (std::size_t k = nodes[node]; k-- > nodes[node - 1];) {
      if (!share.empty()) share[k] = carry;
      noise.innovation[node] += carry * carry * inverse_pivot[k];
      carry *= decay[k];
    }
    noise.carry[node] = carry;
  }
  return noise;
}

Buffer<double> chain_variances(std::span<const double> decay,
                               std::span<const double> inverse_pivot) {
  Buffer<double> variances(inverse_pivot.size());
  double variance = 0;
  for (std::size_t k = 0; k < variances.size(); ++k)
    variances[k] = variance = decay[k] * decay[k] * variance + inverse_pivot[k];
  return variances;
}

}  // namespace plateau
