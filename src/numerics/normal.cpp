#include "numerics/normal.hpp"

#include <cmath>
#include <limits>
#include <numbers>

namespace plateau {

double normal_cdf(double z) { return 0.5 * std::erfc(-z / std::numbers::sqrt2); }

double log_normal_cdf(double z) {
  if (z > 0) return std::log1p(-normal_cdf(-z));
  if (!(z < -35)) return std::log(normal_cdf(z));
  // erfc underflows soon after: use Phi(z) = phi(z)/|z| (1 - 1/z^2 + 3/z^4 - 15/z^6 ...).
  double series = 1;
  for (int odd = 13; odd > 0; odd -= 2) series = 1 - odd * series / (z * z);
  return -0.5 * z * z - kLogRootTwoPi + std::log(series / -z);
}

double normal_quantile(double probability) {
  const double tail = std::fmin(probability, 1 - probability);
  const double sign = probability > 0.5 ? -1 : 1;
  if (tail == 0) return -sign * std::numeric_limits<double>::infinity();
  // log Phi is concave, so Newton's method climbs to the root from a start below it.
  const double target = std::log(tail);
  double z = -std::sqrt(-2 * target);
  for (double step = 1; step > 1e-9;) {
    const double log_cdf = log_normal_cdf(z);
    step = (target - log_cdf) * std::exp(log_cdf + 0.5 * z * z + kLogRootTwoPi);
    z += step;
  }
  return sign * z;
}

}  // namespace plateau
