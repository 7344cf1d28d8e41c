// Logs of distribution functions and their complements, with derivatives, for double or Pack.
#pragma once

#include "numerics/jet.hpp"
#include "numerics/normal.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

/// log F(z) and log(1 - F(z)).
template <class T>
struct LogTails {
  Taylor<T> lower;
  Taylor<T> upper;
};

/// The tails of -Z, from those of Z at -z.
template <class T>
LogTails<T> mirrored(const LogTails<T>& tails) {
  return {{tails.upper.value, -tails.upper.slope, tails.upper.bend},
          {tails.lower.value, -tails.lower.slope, tails.lower.bend}};
}

/// F(z) = z.
template <class T>
LogTails<T> uniform_tails(T z) {
  const T rest = 1.0 - z;
  return {{log(z), 1.0 / z, -1.0 / (z * z)}, {log1p(-z), -1.0 / rest, -1.0 / (rest * rest)}};
}

/// F(z) = 1 / (1 + e^-z).
template <class T>
LogTails<T> logistic_tails(T z) {
  const T ratio = exp(-abs(z));
  const T major = 1.0 / (1.0 + ratio);
  const T minor = ratio * major;
  const T log_major = -log1p(ratio);
  const auto positive = z > 0.0;
  return {{log_major + min(z, T(0.0)), select(positive, minor, major), -major * minor},
          {log_major - max(z, T(0.0)), -select(positive, major, minor), -major * minor}};
}

/// log Phi(z).
template <class T>
Taylor<T> normal_lower_tail(T z) {
  const T value = each_lane(z, log_normal_cdf);
  // Far out, phi/Phi + z cancels; there it is -1/z + 2/z^3 - 10/z^5 + 74/z^7.
  const auto far = z < -60.0;
  const T inverse = 1.0 / min(z, T(-60.0));
  const T square = inverse * inverse;
  const T far_excess = -inverse * (1.0 - square * (2.0 - square * (10.0 - 74.0 * square)));
  const T near_slope = exp(min(-0.5 * z * z - kLogRootTwoPi - value, T(5.0)));
  const T slope = select(far, far_excess - z, near_slope);
  return {value, slope, -slope * select(far, far_excess, z + slope)};
}

template <class T>
LogTails<T> normal_tails(T z) {
  const Taylor<T> upper = normal_lower_tail(-z);
  return {normal_lower_tail(z), {upper.value, -upper.slope, upper.bend}};
}

/// F(z) = 1 - exp(-e^z).
template <class T>
LogTails<T> extreme_value_tails(T z) {
  const T hazard = exp(min(z, T(250.0)));  // F is long since 1, and hazard^2 must stay finite
  const T survival = exp(-hazard);
  const auto tiny = z < -40.0;  // F = e^z to every digit
  const T lower = select(tiny, T(1.0), -expm1(-hazard));
  const T log_lower = select(hazard > 1.0, log1p(-min(survival, T(0.5))), log(lower));
  const T slope = select(tiny, T(1.0), hazard * survival / lower);
  return {{select(tiny, z, log_lower), slope, slope * (1.0 - hazard - slope)},
          {-hazard, -hazard, -hazard}};
}

PLATEAU_ISA_END
}  // namespace plateau
