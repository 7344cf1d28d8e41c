#include "estimators/parametric/profile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace plateau {
namespace {

constexpr int kMostDoublings = 9;
constexpr int kMostRefinements = 40;
constexpr double kPlausibleFall = 2;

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
    FitPoint inner{estimate, 0, summit_->coefficients};
    FitPoint outer = at(estimate + stride, inner, inner);
    for (int doublings = 0; outer.root < z; ++doublings) {
      if (doublings == kMostDoublings) return stride * kInfinity;
      const FitPoint before = std::exchange(inner, outer);
      outer = at(2 * inner.value - estimate, inner, before);
    }
    for (int k = 0; k < kMostRefinements; ++k) {
      const double share =
          std::isinf(outer.root) || k % 4 == 3 ? 0.5 : (z - inner.root) / (outer.root - inner.root);
      const FitPoint next = at(std::lerp(inner.value, outer.value, share), inner, outer);
      if (std::abs(next.root - z) < 1e-5) return next.value;
      (next.root < z ? inner : outer) = next;
    }
    // The interval ends at a bound of the model, or else the climbs lost the ridge.
    return std::isinf(outer.root) ? inner.value : kMissing;
  }

 private:
  struct FitPoint {
    double value;
    double root;
    std::vector<double> coefficients;
  };

  /// Climbs from the line through two points already on the ridge and, if that looks too low, from
  /// the nearer point too.
  FitPoint at(double value, const FitPoint& near, const FitPoint& other) {
    fixed_[index_] = value;
    std::vector<double> on_line = near.coefficients;
    const double share =
        other.value == near.value ? 0 : (value - near.value) / (other.value - near.value);
    for (std::size_t j = 0; j < on_line.size(); ++j)
      on_line[j] = std::lerp(on_line[j], other.coefficients[j], share);
    Summit found = climber_->climb(*likelihood_, std::move(on_line), fixed_);
    if (share != 0 &&
        !(found.is_clear() && found.result.value > summit_->result.value - kPlausibleFall)) {
      Summit again = climber_->climb(*likelihood_, near.coefficients, fixed_);
      if (is_better(again.result, found.result)) found = std::move(again);
    }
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

Table profile_table(const Model& model, const std::vector<Coefficient>& coefficients,
                    const std::vector<Interval>& intervals) {
  std::vector<std::pair<Coefficient, Interval>> rows;
  rows.reserve(intervals.size() + 1);
  for (std::size_t j = 0; j < intervals.size(); ++j)
    rows.emplace_back(coefficients[j], intervals[j]);
  if (model.has_cure() && model.encoding.designs[0].inputs.empty() &&
      is_intercept(model.encoding, 0)) {
    const auto cure = [&](double predictor) { return cure_probability(model.link, predictor); };
    rows.emplace_back(Coefficient{.part = "overall",
                                  .term = "cure",
                                  .scale = "",
                                  .estimate = cure(coefficients[0].estimate)},
                      Interval{cure(intervals[0].upper), cure(intervals[0].lower)});
  }
  Table table;
  table.add(column_of("part", rows, [](const auto& row) { return row.first.part; }));
  table.add(column_of("term", rows, [](const auto& row) { return row.first.term; }));
  table.add(column_of("estimate", rows, [](const auto& row) { return row.first.estimate; }));
  table.add(column_of("lower", rows, [](const auto& row) { return row.second.lower; }));
  table.add(column_of("upper", rows, [](const auto& row) { return row.second.upper; }));
  return table;
}

}  // namespace plateau
