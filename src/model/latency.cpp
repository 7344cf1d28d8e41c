#include "model/latency.hpp"

#include <cmath>

namespace plateau {

std::vector<BaselineCurve> Latency::tabulate(const double* predictors, double follow_up) const {
  constexpr int kPoints = 100;
  BaselineCurve curve;
  LatencyState state(predictors);
  if (!std::isfinite(follow_up) || !prepare(state)) return {};
  for (int k = 1; k <= kPoints; ++k) {
    curve.times.push_back(follow_up * k / kPoints);
    curve.log_cumulative_hazards.push_back(
        std::log(cumulative_hazard(state, moment(curve.times.back()))));
  }
  return {curve};
}

}  // namespace plateau
