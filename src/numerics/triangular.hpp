// Solving with a lower-triangular Cholesky factor. A column of zeros in it is skipped.
#pragma once

#include "numerics/curvature.hpp"

namespace plateau {

/// Replaces x with root^-1 x.
inline void forward_solve(const Matrix& root, std::span<double> x) {
  for (std::size_t j = 0; j < x.size(); ++j) {
    x[j] = root(j, j) > 0 ? x[j] / root(j, j) : 0;
    add_scaled(x.subspan(j + 1), -x[j], root.column(j).subspan(j + 1));
  }
}

/// Replaces x with root'^-1 x.
inline void backward_solve(const Matrix& root, std::span<double> x) {
  for (std::size_t j = x.size(); j-- > 0;) {
    const double rest = x[j] - dot(x.subspan(j + 1), root.column(j).subspan(j + 1));
    x[j] = root(j, j) > 0 ? rest / root(j, j) : 0;
  }
}

}  // namespace plateau
