// The standard normal distribution, accurate far into both tails.
#pragma once

namespace plateau {

inline constexpr double kLogRootTwoPi = 0.91893853320467274178;

double normal_cdf(double z);
double log_normal_cdf(double z);
double normal_quantile(double probability);

/// The chance that a standard normal lies between two values, accurate in both tails.
inline double normal_between(double lower, double upper) {
  return lower > 0 ? normal_cdf(-lower) - normal_cdf(-upper)
                   : normal_cdf(upper) - normal_cdf(lower);
}

/// The z for which estimate +- z se has coverage `level`.
inline double two_sided_z(double level) { return -normal_quantile((1 - level) / 2); }

}  // namespace plateau
