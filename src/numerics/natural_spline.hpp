// Natural cubic splines: cubic between knots, straight beyond the outer two.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace plateau {

struct PiecewiseCubic {
  std::vector<double> knots;
  /// Coefficients of 1, d, d^2, d^3. Piece i lies below knot i, and d is the distance from the knot
  /// before it; for the first piece, from the first knot.
  std::vector<std::array<double, 4>> pieces;

  bool operator==(const PiecewiseCubic&) const = default;

  double operator()(double x) const {
    const auto piece = static_cast<std::size_t>(std::ranges::upper_bound(knots, x) - knots.begin());
    const double d = x - knots[piece == 0 ? 0 : piece - 1];
    const std::array<double, 4>& c = pieces[piece];
    return c[0] + d * (c[1] + d * (c[2] + d * c[3]));
  }
};

/// The basis that R's ns() gives, without a constant: one function fewer than there are knots.
/// `knots` rise strictly and include both boundaries.
std::vector<PiecewiseCubic> natural_spline_basis(std::span<const double> knots);

}  // namespace plateau
