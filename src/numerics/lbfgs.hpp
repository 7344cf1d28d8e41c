// Limited-memory BFGS, for a smooth function of many variables.
#pragma once

#include <functional>
#include <span>
#include <vector>

namespace plateau {

/// Returns the value at a point, and sets the gradient.
using SmoothFunction =
    std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// Moves `point` downhill for at most so many steps, or until ten of them gain less than `enough`.
void minimise(const SmoothFunction& function, std::vector<double>& point, int most_steps,
              double enough);

}  // namespace plateau
