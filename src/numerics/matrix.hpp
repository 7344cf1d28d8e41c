// A small dense matrix, column-major, that keeps Eigen out of most files.
#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "support/buffer.hpp"

namespace plateau {

class Matrix {
 public:
  Matrix() = default;
  /// Filled with zeros.
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), values_(rows * columns, 0.0) {}

  static Matrix identity(std::size_t size) {
    Matrix result(size, size);
    for (std::size_t j = 0; j < size; ++j) result(j, j) = 1;
    return result;
  }

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }

  double& operator()(std::size_t i, std::size_t j) { return values_[i + j * rows_]; }
  double operator()(std::size_t i, std::size_t j) const { return values_[i + j * rows_]; }

  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }
  std::span<double> column(std::size_t j) { return values().subspan(j * rows_, rows_); }
  std::span<const double> column(std::size_t j) const { return values().subspan(j * rows_, rows_); }

  /// Copies the lower triangle onto the upper.
  void mirror_lower() {
    for (std::size_t j = 0; j < columns_; ++j) {
      for (std::size_t i = j + 1; i < rows_; ++i) (*this)(j, i) = (*this)(i, j);
    }
  }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  Buffer<double> values_;
};

/// The chosen rows and the same columns.
inline Matrix submatrix(const Matrix& whole, std::span<const std::size_t> chosen) {
  Matrix part(chosen.size(), chosen.size());
  for (std::size_t j = 0; j < chosen.size(); ++j) {
    for (std::size_t i = 0; i < chosen.size(); ++i) part(i, j) = whole(chosen[i], chosen[j]);
  }
  return part;
}

inline double dot(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

/// target += factor * source.
inline void add_scaled(std::span<double> target, double factor, std::span<const double> source) {
  for (std::size_t i = 0; i < source.size(); ++i) target[i] += factor * source[i];
}

/// With divisor n - 1, unless the weights are too small to be counts.
inline double weighted_deviation(std::span<const double> values, std::span<const double> weights) {
  const double total = std::reduce(weights.begin(), weights.end());
  const double mean =
      std::transform_reduce(weights.begin(), weights.end(), values.begin(), 0.0) / total;
  const double squares = std::transform_reduce(
      weights.begin(), weights.end(), values.begin(), 0.0, std::plus(),
      [mean](double weight, double x) { return weight * (x - mean) * (x - mean); });
  return std::sqrt(squares / (total > 2 ? total - 1 : total));
}

}  // namespace plateau
