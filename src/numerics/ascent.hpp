// Newton's method on a plain function that gives its own gradient and information.
#pragma once

#include <functional>

#include "numerics/curvature.hpp"
#include "numerics/newton.hpp"

namespace plateau {

/// Returns the value, or NaN, and sets the system.
using CurvedFunction = std::function<double(std::span<const double> point, NewtonSystem& system)>;

struct Ascent {
  std::vector<double> point;
  NewtonSystem system;
  NewtonResult result = {};
};

Ascent ascend(const CurvedFunction& function, std::vector<double> start, const Metric& metric,
              Precision precision, Job& job);

}  // namespace plateau
