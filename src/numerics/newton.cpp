#include "numerics/newton.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace plateau {
namespace {

constexpr double kDecrementPerWeight = 1e-14;
constexpr double kSettledReach = 1e-4;  // towards infinity the gain fades but the steps do not
constexpr double kCloseReach = 0.01;
constexpr double kRoughReach = 0.05;
constexpr double kFirstRadius = 3;
constexpr int kHalvingsAtWall = 16;  // an overflow still this close by leaves nowhere to go
constexpr int kMostHalvings = 40;

/// What rounding can do to a sum of log-likelihood terms.
double rounding_noise(double value, double total_weight) {
  return 2e-14 * (std::abs(value) + total_weight);
}

bool is_settled(const NewtonStep& step, const NewtonSettings& settings) {
  const double tolerance = kDecrementPerWeight * settings.total_weight;
  if (settings.precision == Precision::rough) return step.reach < kRoughReach;
  if (settings.precision == Precision::close)
    return step.decrement < 1e7 * tolerance && step.reach < kCloseReach;
  return step.decrement < tolerance && step.reach < kSettledReach;
}

/// Recognises a ridge: step after step that gains next to nothing, and yet never settles.
class RidgeWatch {
 public:
  explicit RidgeWatch(double total_weight) : unit_(std::max(1.0, total_weight / 1000)) {}

  bool is_creeping(int iteration, double value) {
    double& earlier = values_[static_cast<std::size_t>(iteration) % values_.size()];
    const double gain = value - std::exchange(earlier, value);
    // The longer it goes on, the less patience there is.
    const double windows = static_cast<double>(iteration) / kWindow;
    return iteration >= 2 * kWindow && gain < 1e-5 * windows * windows * unit_;
  }

 private:
  static constexpr int kWindow = 20;
  double unit_;
  std::array<double, kWindow> values_{};
};

}  // namespace

bool is_better(const NewtonResult& result, const NewtonResult& other) {
  constexpr double kClearGain = 1e-6;
  if (std::isnan(other.value)) return true;
  const double gain = result.value - other.value;
  return gain > kClearGain || (gain > -kClearGain && result.converged && !other.converged);
}

NewtonResult maximise(NewtonProblem& problem, const NewtonSettings& settings, Job& job) {
  NewtonResult result{.value = problem.try_step(0)};
  if (std::isnan(result.value)) return result;
  const double tolerance = kDecrementPerWeight * settings.total_weight;
  double radius = kFirstRadius;
  RidgeWatch ridge(settings.total_weight);

  while (true) {
    job.report("Fitting", 0.95 - 0.8 * std::pow(0.75, result.iterations));
    const NewtonStep step = problem.accept_and_plan();
    if (is_settled(step, settings) && step.concave) {
      problem.finish();
      result.value += step.decrement / 2;
      result.converged = true;
      return result;
    }
    result.converged = result.ran_off = ridge.is_creeping(result.iterations, result.value);
    if (result.ran_off || result.iterations == settings.max_iterations) return result;

    const double allowed = std::min(1.0, radius / step.reach);
    const double floor = result.value - rounding_noise(result.value, settings.total_weight);
    double fraction = allowed;
    double value = problem.try_step(fraction);

    for (int halvings = 0; !(value >= floor); ++halvings) {
      const bool overflowed = std::isnan(value);
      if (halvings == kMostHalvings || (overflowed && halvings >= kHalvingsAtWall)) {
        problem.try_step(0);
        result.converged = problem.accept_and_plan().decrement < tolerance;
        result.ran_off = overflowed;
        return result;
      }
      fraction /= 2;
      value = problem.try_step(fraction);
    }
    if (fraction < allowed) {
      radius = std::max(fraction * step.reach, kFirstRadius / 4);
    } else if (allowed < 1) {
      radius *= 2;
    }
    result.value = value;
    ++result.iterations;
  }
}

}  // namespace plateau
