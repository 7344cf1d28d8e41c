#include "numerics/lbfgs.hpp"

#include <cmath>
#include <deque>
#include <utility>

#include "numerics/matrix.hpp"

namespace plateau {
namespace {

constexpr std::size_t kRememberedSteps = 8;

double inner(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

struct PastStep {
  std::vector<double> move;
  std::vector<double> change;  ///< in the gradient
  double curvature;            ///< move . change
  double share = 0;
};

/// The gradient times the estimate of the inverse Hessian.
std::vector<double> uphill(std::deque<PastStep>& past, std::vector<double> direction) {
  for (std::size_t k = past.size(); k-- > 0;) {
    PastStep& step = past[k];
    step.share = inner(step.move, direction) / step.curvature;
    add_scaled(direction, -step.share, step.change);
  }
  const double scale = past.empty()
                           ? 1 / (1 + std::sqrt(inner(direction, direction)))
                           : past.back().curvature / inner(past.back().change, past.back().change);
  for (double& entry : direction) entry *= scale;
  for (const PastStep& step : past)
    add_scaled(direction, step.share - inner(step.change, direction) / step.curvature, step.move);
  return direction;
}

}  // namespace

void minimise(const SmoothFunction& function, std::vector<double>& point, int most_steps,
              double enough) {
  std::vector<double> gradient(point.size());
  double value = function(point, gradient);
  double value_before = value;
  std::deque<PastStep> past;
  for (int count = 1; count <= most_steps; ++count) {
    const std::vector<double> direction = uphill(past, gradient);
    const double slope = inner(direction, gradient);
    PastStep step{point, gradient, 0};
    for (double length = 1;; length *= 0.3) {
      if (!(length * slope > 1e-12 * std::abs(value))) return;
      step.move = point;
      add_scaled(step.move, -length, direction);
      const double trial = function(step.move, step.change);
      if (!(trial <= value - 1e-4 * length * slope)) continue;
      value = trial;
      break;
    }
    // Now those hold the new point and gradient: turn them into the differences.
    for (std::size_t j = 0; j < point.size(); ++j) {
      step.move[j] -= std::exchange(point[j], step.move[j]);
      step.change[j] -= std::exchange(gradient[j], step.change[j]);
    }
    step.curvature = inner(step.move, step.change);
    if (step.curvature > 1e-10 * inner(step.change, step.change)) past.push_back(std::move(step));
    if (past.size() > kRememberedSteps) past.pop_front();
    if (count % 10 == 0 && std::exchange(value_before, value) - value < enough) return;
  }
}

}  // namespace plateau
