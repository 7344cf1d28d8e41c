// Integrals of a survival curve.
#pragma once

#include "model/curves.hpp"

namespace plateau {

/// What multiplies survival inside the integral.
struct Kernel {
  double discount_rate = 0;      ///< per unit of time, from the start of the integral
  bool expected_hazard = false;  ///< gives the chance of dying of other causes
};

/// The integral from `from` to `to` of S(u) / S(from) times the kernel. `to` may be infinite, and
/// so may the result. The curve must be smooth there.
double area(const Curves& curves, Group group, double from, double to, Kernel kernel, Slope slope);

/// The integral of any curve from 0 to `to`.
double area_up_to(const Curves& curves, Group group, double to, Slope slope);

/// A time of the order at which things happen in the model.
inline double time_scale(const Model& model) {
  return std::isfinite(model.follow_up) ? model.follow_up : 1;
}

/// Stands in for infinite time.
inline constexpr double kEndOfTime = 1e250;

}  // namespace plateau
