// The log determinant of D - alpha W, where W is a graph's adjacency matrix and D holds its
// degrees.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "support/job.hpp"

namespace plateau {

/// Each edge once.
using Edges = std::vector<std::array<uint32_t, 2>>;

/// Sparse factorisations at a few values of alpha, joined by a Chebyshev series in log(1 - alpha).
class GraphDeterminant {
 public:
  static constexpr double kLargestAlpha = 0.999;

  /// `degrees` are at least 1, even for a node with no edge.
  GraphDeterminant(std::span<const double> degrees, const Edges& edges, Job& job);

  /// The value and its derivative, for alpha from 0 to kLargestAlpha.
  std::array<double, 2> operator()(double alpha) const;

 private:
  static constexpr std::size_t kTerms = 28;
  std::array<double, kTerms> series_{};
};

}  // namespace plateau
