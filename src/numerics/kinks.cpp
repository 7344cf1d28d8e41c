// An active-set method. A sweep of coordinate descent proposes which coefficients leave 0. With
// their signs known the problem is linear, so one solve finishes what descent would creep towards.
#include "numerics/kinks.hpp"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

class KinkedSearch {
 public:
  KinkedSearch(const NewtonSystem& system, std::span<const double> start,
               std::span<const Kink> kinks)
      : information_(&system.information),
        kinks_(kinks),
        point_(start.begin(), start.end()),
        slope_(system.gradient) {}

  /// Returns false if it meets a direction that is not concave.
  bool run() {
    for (std::size_t round = 0; round < 20 + point_.size(); ++round) {
      if (!sweep()) return false;
      for (bool blocked = true; blocked;) {
        const std::optional<bool> outcome = solve_on_support();
        if (!outcome) return false;
        blocked = *outcome;
      }
      bool settled = true;
      for (std::size_t j = 0; j < point_.size(); ++j)
        settled &= in_support(j) || !is_pulled_off_zero(j);
      if (settled) break;
    }
    return true;
  }

  const std::vector<double>& point() const { return point_; }
  const std::vector<double>& slope() const { return slope_; }

 private:
  bool is_smooth(std::size_t j) const { return kinks_[j].above == 0 && kinks_[j].below == 0; }
  bool in_support(std::size_t j) const { return point_[j] != 0 || is_smooth(j); }

  /// The margin keeps the twin of a column that is already in from following it by rounding.
  bool is_pulled_off_zero(std::size_t j) const {
    constexpr double kMargin = 1 + 1e-9;
    return slope_[j] > kMargin * kinks_[j].above || -slope_[j] > kMargin * kinks_[j].below;
  }

  void move(std::size_t j, double to) {
    add_scaled(slope_, point_[j] - to, information_->column(j));
    point_[j] = to;
  }

  bool sweep() {
    for (std::size_t j = 0; j < point_.size(); ++j) {
      if (!in_support(j) && !is_pulled_off_zero(j)) continue;
      const double curvature = (*information_)(j, j);
      if (!(curvature > 0)) return false;
      const double pull = curvature * point_[j] + slope_[j];
      move(j, (std::max(0.0, pull - kinks_[j].above) + std::min(0.0, pull + kinks_[j].below)) /
                  curvature);
    }
    return true;
  }

  /// Returns whether a coefficient reached 0 on the way, which ends the move.
  std::optional<bool> solve_on_support() {
    std::vector<std::size_t> support;
    std::vector<double> step;
    for (std::size_t j = 0; j < point_.size(); ++j) {
      if (!in_support(j)) continue;
      support.push_back(j);
      step.push_back(slope_[j] + (point_[j] > 0 ? -kinks_[j].above : kinks_[j].below));
    }
    if (!solve_definite(submatrix(*information_, support), step)) return std::nullopt;

    double fraction = 1;
    std::size_t blocker = support.size();
    for (std::size_t k = 0; k < support.size(); ++k) {
      const double to_zero = -point_[support[k]] / step[k];
      if (is_smooth(support[k]) || !(to_zero > 0 && to_zero < fraction)) continue;
      fraction = to_zero;
      blocker = k;
    }
    for (std::size_t k = 0; k < support.size(); ++k) {
      const double from = point_[support[k]];
      const double to = from + fraction * step[k];
      move(support[k], k == blocker || (from * to < 0 && !is_smooth(support[k])) ? 0 : to);
    }
    return blocker < support.size();
  }

  const Matrix* information_;
  std::span<const Kink> kinks_;
  std::vector<double> point_;
  std::vector<double> slope_;  ///< of the quadratic model, at the point
};

/// Of moving one coefficient. Written so that a small move loses no digits.
double added_cost(const Kink& kink, double from, double to) {
  const double up = std::max(to, 0.0) - std::max(from, 0.0);
  const double down = std::min(from, 0.0) - std::min(to, 0.0);
  return (up != 0 ? up * kink.above : 0) + (down != 0 ? down * kink.below : 0);
}

}  // namespace

std::optional<Direction> kinked_step(const NewtonSystem& system,
                                     std::span<const double> coefficients,
                                     std::span<const Kink> kinks) {
  KinkedSearch search(system, coefficients, kinks);
  if (!search.run()) return std::nullopt;
  Direction direction{.step = search.point()};
  for (std::size_t j = 0; j < kinks.size(); ++j) {
    direction.step[j] -= coefficients[j];
    direction.decrement += direction.step[j] * (system.gradient[j] + search.slope()[j]) -
                           2 * added_cost(kinks[j], coefficients[j], search.point()[j]);
  }
  if (!std::isfinite(direction.decrement)) return std::nullopt;
  return direction;
}

Direction damped_kinked_step(NewtonSystem system, std::span<const double> coefficients,
                             std::span<const Kink> kinks, std::span<const double> scales) {
  constexpr double kNextToNothing = 1e-12;
  for (double damping = kNextToNothing; damping < 1e12; damping = std::max(1e-5, 8 * damping)) {
    for (std::size_t j = 0; j < scales.size(); ++j) system.information(j, j) += damping * scales[j];
    if (std::optional<Direction> direction = kinked_step(system, coefficients, kinks)) {
      direction->concave = damping == kNextToNothing;
      return std::move(*direction);
    }
  }
  return {.step = std::vector<double>(kinks.size()), .concave = false};
}

}  // namespace plateau
