// The Kaplan-Meier curve, and its Aalen-Johansen counterpart under competing risks.
#pragma once

#include "nonparametric/cases.hpp"

namespace plateau {

/// The curve just after `time`. Counts are sums of weights, and run from the start.
struct CurvePoint {
  double time = 0;
  double at_risk = 0;  ///< just before
  double events = 0;
  double censored = 0;
  double estimate = 1;
  double variance = 0;

  /// A confidence limit on the log-log scale: the lower for a negative `z`.
  double limit(double z) const;
};

class SurvivalCurve {
 public:
  /// With Greenwood's variance. Under delayed entry a case is at risk only after its entry.
  explicit SurvivalCurve(const Cases& cases);

  /// One minus the cumulative incidence of the event, when cases with `competing` set to 1 can no
  /// longer have it.
  SurvivalCurve(const Cases& cases, std::span<const double> competing);

  /// One for each distinct time.
  std::span<const CurvePoint> points() const { return points_; }

  /// Past the last time, the estimate is NaN unless it has reached 0.
  CurvePoint at(double time) const;

  /// When the curve first falls to a half; NaN if it never does.
  double median() const;

 private:
  /// The weight of the cases that enter at `time` or later.
  double still_to_enter(double time) const;

  std::vector<CurvePoint> points_;
  std::vector<std::pair<double, double>> entries_;  ///< ascending, each with still_to_enter
};

}  // namespace plateau
