// What an information matrix says: the Newton direction, the covariance, and where it is flat.
//
// Sizes are judged against a metric G, the Gram matrix of the design. A direction u with u'Gu = 1
// moves the rows' linear predictors by a total square of 1, so u'Iu is the mean curvature of the
// rows it moves. That is free of units and of the sample size: about 0.1 for a coefficient the data
// determine, and tending to 0 for one that runs off to infinity.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "numerics/matrix.hpp"

namespace plateau {

/// Only the lower triangle of the information is kept.
struct NewtonSystem {
  Matrix information;
  std::vector<double> gradient;

  explicit NewtonSystem(std::size_t size = 0) : information(size, size), gradient(size) {}

  void add(const NewtonSystem& other) {
    add_scaled(information.values(), 1, other.information.values());
    add_scaled(gradient, 1, other.gradient);
  }

  bool is_finite() const;
};

struct Direction {
  std::vector<double> step;
  double decrement = 0;  ///< gradient . step: twice the gain that the quadratic model predicts
  bool concave = true;   ///< false if the information had to be altered to give an uphill step
};

struct Covariance {
  Matrix regular;  ///< the inverse of the information, over the directions the data determine
  Matrix flat;     ///< a column per other direction, scaled to the least deviation it can have
};

/// Directions u with u'Gu = 1 along which the information is diagonal, least curved first.
struct PrincipalAxes {
  std::vector<double> curvatures;
  Matrix directions;
};

class Metric {
 public:
  /// `gram` must be positive definite. `total_weight` is that of the rows behind it.
  Metric(Matrix gram, double total_weight);

  double total_weight() const { return total_weight_; }
  const Matrix& gram() const { return gram_; }

  /// Only the lower triangle of `information` is read, here and below.
  Direction newton_direction(const Matrix& information, std::span<const double> gradient) const;
  bool has_flat_directions(const Matrix& information) const;
  PrincipalAxes axes_of(const Matrix& information) const;
  /// After a fit that `ran_off`, the least curved direction counts as flat whatever its curvature,
  /// as does any along which the predictors are uncertain by more than 10.
  Covariance covariance(const Matrix& information, bool ran_off) const;

 private:
  Matrix gram_;
  Matrix root_;  ///< lower triangular, with root root' = gram
  double total_weight_;
};

/// Lower triangular, with L L' = matrix. A matrix that is only semidefinite gets columns of zeros.
Matrix cholesky_factor(const Matrix& matrix);

/// Replaces x with matrix^-1 x, unless the matrix is not positive definite. Reads the lower
/// triangle.
bool solve_definite(const Matrix& matrix, std::span<double> x);

/// The inverse, over the entries that the earlier ones do not determine. Reads the lower triangle.
Matrix generalised_inverse(const Matrix& symmetric);

/// Of any square matrix. Its entries are not finite if it has none.
Matrix inverse_of(const Matrix& matrix);

inline std::vector<double> multiplied(const Matrix& matrix, std::span<const double> vector) {
  std::vector<double> result(matrix.rows());
  for (std::size_t j = 0; j < vector.size(); ++j) add_scaled(result, vector[j], matrix.column(j));
  return result;
}

Matrix product(const Matrix& left, const Matrix& right);
Matrix transposed(const Matrix& matrix);

Matrix covariance_of_columns(Matrix values);

/// map symmetric map'.
inline Matrix congruent(const Matrix& map, const Matrix& symmetric) {
  Matrix result = product(product(map, symmetric), transposed(map));
  result.mirror_lower();
  return result;
}

/// For each column behind a Gram matrix, the earlier columns that determine it, or nothing.
struct Dependence {
  bool determined = false;
  std::vector<std::size_t> by;
};
std::vector<Dependence> find_dependence(const Matrix& gram);

}  // namespace plateau
