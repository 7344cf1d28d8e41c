// Nelder and Mead's search, for a function with no useful derivatives.
#pragma once

#include <functional>
#include <span>
#include <vector>

namespace plateau {

struct Vertex {
  std::vector<double> point;
  double value;
};

/// Searches for a maximum from a simplex with edges of `size` along the axes, until it has shrunk
/// to `tolerance`. NaN counts as the worst of values.
Vertex simplex_search(const std::function<double(std::span<const double>)>& function,
                      const Vertex& start, double size, double tolerance);

}  // namespace plateau
