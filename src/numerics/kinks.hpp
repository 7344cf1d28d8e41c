// Newton's step when a cost has a corner at 0 in each coefficient: a lasso, or a bound.
#pragma once

#include <optional>

#include "numerics/curvature.hpp"

namespace plateau {

/// The cost of each unit above 0, and of each unit below. An infinite one is a bound.
struct Kink {
  double above = 0;
  double below = 0;
};

/// The step from `coefficients` to the maximum of the quadratic model less the costs. It lands
/// exactly on any 0. Nothing if the model is not concave in the coefficients that are not 0.
/// Here and below, `system` must hold its whole matrix.
std::optional<Direction> kinked_step(const NewtonSystem& system,
                                     std::span<const double> coefficients,
                                     std::span<const Kink> kinks);

/// The same, adding to the diagonal as small a multiple of `scales` as gives an answer.
Direction damped_kinked_step(NewtonSystem system, std::span<const double> coefficients,
                             std::span<const Kink> kinks, std::span<const double> scales);

}  // namespace plateau
