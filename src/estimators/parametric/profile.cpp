#include "estimators/parametric/profile.hpp"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr int kMostDoublings = 9;
constexpr int kMostRefinements = 40;

/// Follows the ridge of the likelihood as one coefficient is pushed away from its estimate.
class Profile {
 public:
  Profile(const Climber& climber, const ParametricLikelihood& likelihood, const Summit& summit,
          CoefficientValues fixed, std::size_t index)
      : climber_(&climber),
        likelihood_(&likelihood),
        summit_(&summit),
        fixed_(std::move(fixed)),
        index_(index) {}

  /// The signed root of the deviance is nearly straight in the coefficient, so false position is
  /// quick.
  double limit(double estimate, double stride, double z) {
    Point inner{estimate, 0, summit_->coefficients};
    Point outer = at(estimate + stride, inner);
    for (int doublings = 0; outer.root < z; ++doublings) {
      if (doublings == kMostDoublings) return stride * kInfinity;
      inner = outer;
      outer = at(2 * inner.value - estimate, inner);
    }
    for (int k = 0; k < kMostRefinements; ++k) {
      const double share =
          std::isinf(outer.root) || k % 4 == 3 ? 0.5 : (z - inner.root) / (outer.root - inner.root);
      const Point next = at(std::lerp(inner.value, outer.value, share), inner);
      if (std::abs(next.root - z) < 1e-6) return next.value;
      (next.root < z ? inner : outer) = next;
    }
    return inner.value;
  }

 private:
  struct Point {
    double value;
    double root;
    std::vector<double> coefficients;
  };

  /// A pushed slope pivots best about the covariate's mean or, for a rare indicator, about 0.
  std::vector<double> warm_start(const Point& near) const {
    const Encoding& encoding = climber_->encoding();
    CoefficientValues all = fixed_;
    const std::vector<double> shown = to_user_scale(encoding, near.coefficients);
    for (std::size_t j = 0; j < shown.size(); ++j) all.emplace(j, shown[j]);
    std::vector<double> about_mean = near.coefficients;
    std::vector<double> about_zero = near.coefficients;
    assign_coefficients(encoding, fixed_, about_mean);
    assign_coefficients(encoding, all, about_zero);
    NewtonSystem unused;
    const double at_mean = likelihood_->evaluate(about_mean, 0, unused);
    return std::isnan(at_mean) || likelihood_->evaluate(about_zero, 0, unused) > at_mean
               ? about_zero
               : about_mean;
  }

  Point at(double value, const Point& near) {
    fixed_[index_] = value;
    Summit found = climber_->climb(*likelihood_, warm_start(near), fixed_);
    const double fall = summit_->result.value - found.result.value;
    return {value, std::isnan(fall) ? kInfinity : std::sqrt(std::max(0.0, 2 * fall)),
            std::move(found.coefficients)};
  }

  const Climber* climber_;
  const ParametricLikelihood* likelihood_;
  const Summit* summit_;
  CoefficientValues fixed_;
  std::size_t index_;
};

}  // namespace

std::vector<Interval> profile_intervals(const Climber& climber,
                                        const ParametricLikelihood& likelihood,
                                        const Summit& summit, const CoefficientValues& fixed,
                                        const std::vector<Coefficient>& coefficients, double z) {
  std::vector<Interval> intervals(coefficients.size());
  for (std::size_t j = 0; j < coefficients.size(); ++j) {
    if (fixed.contains(j)) continue;
    const double estimate = coefficients[j].estimate;
    const double error = coefficients[j].standard_error;
    const double stride = std::isnan(error) ? std::max(0.5, std::abs(estimate) / 8) : error;
    Profile profile(climber, likelihood, summit, fixed, j);
    intervals[j] = {profile.limit(estimate, -stride, z), profile.limit(estimate, stride, z)};
  }
  return intervals;
}

}  // namespace plateau
