#include "estimators/parametric/climb.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "estimators/parametric/overview.hpp"
#include "numerics/kinks.hpp"

namespace plateau {
namespace {

/// A model with bounds follows its maximum as the barrier that keeps it inside them fades.
constexpr std::array kBarriers{1e-3, 3e-5, 1e-6, 3e-8, 1e-9};

/// The directions in which the other coefficients can move. A fixed intercept moves with the
/// slopes, because the columns are centred.
Matrix directions_left(const Encoding& encoding, const CoefficientValues& fixed) {
  const std::size_t size = encoding.coefficient_count();
  const Matrix map = uncentring(encoding);
  Matrix directions(size - fixed.size(), size);
  for (std::size_t j = 0, row = 0; j < size; ++j) {
    if (fixed.contains(j)) continue;
    for (const auto& [index, value] : fixed) directions(row, index) = -map(index, j);
    directions(row++, j) = 1;
  }
  return directions;
}

}  // namespace

class Climber::Problem final : public NewtonProblem {
 public:
  Problem(const Climber& climber, const ParametricLikelihood& likelihood,
          const CoefficientValues& fixed, Summit& summit)
      : climber_(&climber),
        likelihood_(&likelihood),
        fixed_(&fixed),
        summit_(&summit),
        metric_(climber.metric_over(summit.free_directions)),
        step_(summit.coefficients.size()) {}

  const Metric& metric() const { return metric_; }

  void set_barrier(double barrier) {
    barrier_ = barrier;
    std::ranges::fill(step_, 0.0);
  }

  double try_step(double fraction) override {
    trial_ = summit_->coefficients;
    add_scaled(trial_, fraction, step_);
    return likelihood_->evaluate(trial_, barrier_, whole_) -
           (climber_->penalty_ != nullptr ? climber_->penalty_->cost(trial_) : 0);
  }

  NewtonStep accept_and_plan() override {
    summit_->coefficients = trial_;
    const Matrix& directions = summit_->free_directions;
    NewtonSystem& system = summit_->system;
    system.information = directions.rows() == directions.columns()
                             ? whole_.information
                             : congruent(directions, whole_.information);
    system.gradient.assign(directions.rows(), 0.0);
    for (std::size_t j = 0; j < step_.size(); ++j)
      add_scaled(system.gradient, whole_.gradient[j], directions.column(j));
    const Direction direction = plan(system);

    double reach = 0;
    double squares = 0;
    for (std::size_t j = 0; j < step_.size(); ++j)
      step_[j] = dot(directions.column(j), direction.step);
    for (std::size_t j = 0; j < step_.size(); ++j) {
      reach = std::max(reach, std::abs(step_[j]) * climber_->spans_[j]);
      squares += step_[j] * dot(climber_->gram_.column(j), step_);
    }
    return {.decrement = direction.decrement,
            .reach = std::max(reach, 2 * std::sqrt(squares / metric_.total_weight())),
            .concave = direction.concave};
  }

  void finish() override { add_scaled(summit_->coefficients, 1, step_); }

 private:
  Direction plan(NewtonSystem& system) const {
    if (climber_->penalty_ != nullptr) return climber_->penalty_->plan(system, trial_);
    if (climber_->first_non_negative_ >= trial_.size())
      return metric_.newton_direction(system.information, system.gradient);
    std::vector<double> values;
    std::vector<Kink> bounds;
    std::vector<double> scales;
    NewtonSystem stilled = system;
    for (std::size_t j = 0; j < trial_.size(); ++j) {
      if (fixed_->contains(j)) continue;
      values.push_back(trial_[j]);
      bounds.push_back({0, j < climber_->first_non_negative_ ? 0 : kInfinity});
      // Late in the curve, where nobody is left, the spline is free to drift. This stills it.
      double& curvature = stilled.information(scales.size(), scales.size());
      curvature += 1e-9 * climber_->gram_(j, j);
      scales.push_back(std::abs(curvature));
    }
    return damped_kinked_step(std::move(stilled), values, bounds, scales);
  }

  const Climber* climber_;
  const ParametricLikelihood* likelihood_;
  const CoefficientValues* fixed_;
  Summit* summit_;
  Metric metric_;
  double barrier_ = 0;
  std::vector<double> step_;
  std::vector<double> trial_;
  NewtonSystem whole_;
};

Climber::Climber(const ParametricLikelihood& likelihood, const Encoding& encoding,
                 std::span<const double> sample_times, NewtonSettings settings,
                 const Steering* penalty)
    : encoding_(&encoding), settings_(settings), penalty_(penalty) {
  const DesignMatrix& design = likelihood.design();
  if (likelihood.form().distribution->is_monotone())
    first_non_negative_ =
        design.predictors()[likelihood.form().has_cure() ? 2 : 1].first_coefficient;
  const Matrix coupling = predictor_coupling(likelihood.form(), sample_times);
  gram_ = design.gram(coupling);
  const Matrix inverse = Metric(coupling, 1).covariance(coupling, false).regular;
  std::map<const double*, double> largest;  // predictors share columns
  for (std::size_t p = 0; p < design.predictors().size(); ++p) {
    for (const double* column : design.predictors()[p].columns) {
      if (!largest.contains(column))
        largest[column] = design.kernels().largest_magnitude(column, design.row_count());
      spans_.push_back(largest[column] /
                       std::sqrt(inverse(p, p)));  // the effect that no other predictor can undo
    }
  }
}

Metric Climber::metric_over(const Matrix& free_directions) const {
  const bool all_free = free_directions.rows() == free_directions.columns();
  return {all_free ? gram_ : congruent(free_directions, gram_), settings_.total_weight};
}

// Setting a coefficient can push every row's predictor to where the likelihood is flat. So the free
// ones may first take up what they can of the change, by least squares, if that starts higher.
std::vector<double> Climber::impose(const ParametricLikelihood& likelihood,
                                    std::vector<double> start, const CoefficientValues& fixed,
                                    const Matrix& directions) const {
  if (fixed.empty()) return start;
  std::vector<double> plain = start;
  assign_coefficients(*encoding_, fixed, plain);
  add_scaled(start, -1, plain);  // now the change to undo
  std::vector<double> pull(directions.rows());
  for (std::size_t j = 0; j < start.size(); ++j)
    add_scaled(pull, dot(gram_.column(j), start), directions.column(j));
  const Metric metric = metric_over(directions);
  const Direction undo = metric.newton_direction(metric.gram(), pull);
  if (undo.decrement < 1e-6 * metric.total_weight() || first_non_negative_ < plain.size())
    return plain;

  std::vector<double> eased = plain;
  for (std::size_t j = 0; j < eased.size(); ++j) eased[j] += dot(directions.column(j), undo.step);
  return likelihood.higher(std::move(plain), std::move(eased));
}

// A monotone spline's coefficient that ends at 0, or that no longer matters, is held there. The
// others' errors are conditional on it.
Summit Climber::climb(const ParametricLikelihood& likelihood, std::vector<double> start,
                      const CoefficientValues& fixed) const {
  Summit summit = climb_within_barriers(likelihood, std::move(start), fixed);
  if (std::isnan(summit.result.value)) return summit;
  CoefficientValues held = fixed;
  for (std::size_t j = first_non_negative_; j < summit.coefficients.size(); ++j) {
    if (fixed.contains(j)) continue;
    const std::size_t free =
        j - static_cast<std::size_t>(std::distance(fixed.begin(), fixed.lower_bound(j)));
    if (summit.coefficients[j] == 0 || summit.system.information(free, free) < 1e-6 * gram_(j, j))
      held.emplace(j, summit.coefficients[j]);
  }
  const auto again = [&] {
    Summit rest = climb_within_barriers(likelihood, summit.coefficients, held);
    rest.result.iterations += summit.result.iterations;
    rest.result.converged &= summit.result.converged;
    return rest;
  };
  if (held.size() > fixed.size()) summit = again();
  // The last two can also run off together, once nobody is left.
  for (std::size_t j = summit.coefficients.size(), tries = 0;
       summit.is_flat && tries < 2 && j-- > first_non_negative_;) {
    if (!held.emplace(j, summit.coefficients[j]).second) continue;
    if (Summit rest = again(); rest.is_clear()) return rest;
    ++tries;
  }
  return summit;
}

Summit Climber::climb_within_barriers(const ParametricLikelihood& likelihood,
                                      std::vector<double> start,
                                      const CoefficientValues& fixed) const {
  Summit summit;
  summit.free_directions =
      fixed.empty() ? Matrix::identity(start.size()) : directions_left(*encoding_, fixed);
  summit.coefficients = impose(likelihood, std::move(start), fixed, summit.free_directions);
  Problem problem(*this, likelihood, fixed, summit);

  const bool bounded = likelihood.form().has_bounds();
  int iterations = 0;
  for (std::size_t stage = 0; stage < (bounded ? kBarriers.size() : 1); ++stage) {
    // A barrier whose fading moves nothing much was not holding the fit back.
    if (stage >= 2 && summit.result.iterations <= 2) stage = kBarriers.size() - 1;
    problem.set_barrier(bounded ? kBarriers[stage] : 0);
    summit.result = maximise(problem, settings_, likelihood.job());
    if (std::isnan(summit.result.value)) return summit;
    iterations += summit.result.iterations;
  }
  summit.result.iterations = iterations;
  summit.is_flat =
      summit.result.ran_off || problem.metric().has_flat_directions(summit.system.information);
  if (bounded) {
    problem.set_barrier(0);
    summit.result.value = problem.try_step(0);
    if (std::isnan(summit.result.value)) return summit;
    summit.at_bound = problem.accept_and_plan().decrement > 1e-5;
  }
  return summit;
}

Covariance Climber::covariance(const Summit& summit) const {
  const Covariance free = metric_over(summit.free_directions)
                              .covariance(summit.system.information, summit.result.ran_off);
  const Matrix spread = transposed(summit.free_directions);
  return {congruent(spread, free.regular), product(spread, free.flat)};
}

}  // namespace plateau
