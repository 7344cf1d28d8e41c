#include "numerics/curvature.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <cmath>
#include <utility>

#include "numerics/triangular.hpp"

namespace plateau {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Mean curvatures. A fit stops pushing along a direction at kExhausted, well inside what is then
/// reported as flat.
constexpr double kFlat = 1e-9;
constexpr double kExhausted = 1e-12;

/// A column is determined by others if they leave less than this share of its sum of squares.
constexpr double kDeterminedShare = 1e-11;

Index as_index(std::size_t size) { return static_cast<Index>(size); }

Eigen::Map<const MatrixXd> view(const Matrix& matrix) {
  return {matrix.values().data(), as_index(matrix.rows()), as_index(matrix.columns())};
}

Matrix to_matrix(const MatrixXd& values) {
  Matrix result(static_cast<std::size_t>(values.rows()), static_cast<std::size_t>(values.cols()));
  std::copy_n(values.data(), values.size(), result.values().data());
  return result;
}

bool is_well_curved(const Matrix& information, const Matrix& gram) {
  return Eigen::LLT<MatrixXd>(view(information) - kFlat * view(gram)).info() == Eigen::Success;
}

/// PrincipalAxes, in Eigen's types.
struct Axes {
  VectorXd curvatures;
  MatrixXd directions;
};

Axes principal_axes(const Matrix& information, const Matrix& root) {
  const MatrixXd factor = view(root);
  const auto lower = factor.triangularView<Eigen::Lower>();
  MatrixXd whitened = view(information).selfadjointView<Eigen::Lower>();
  lower.solveInPlace(whitened);
  whitened.transposeInPlace();
  lower.solveInPlace(whitened);
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(whitened);
  return {solver.eigenvalues(), lower.transpose().solve(solver.eigenvectors())};
}

}  // namespace

bool NewtonSystem::is_finite() const {
  return view(information).allFinite() && std::isfinite(dot(gradient, gradient));
}

Metric::Metric(Matrix gram, double total_weight)
    : gram_(std::move(gram)),
      root_(to_matrix(Eigen::LLT<MatrixXd>(view(gram_)).matrixL())),
      total_weight_(total_weight) {}

Direction Metric::newton_direction(const Matrix& information,
                                   std::span<const double> gradient) const {
  Direction result{.step = std::vector<double>(gradient.size())};
  if (gradient.empty()) return result;
  const VectorXd slope = Eigen::Map<const VectorXd>(gradient.data(), as_index(gradient.size()));
  Eigen::Map<VectorXd> step(result.step.data(), slope.size());
  if (is_well_curved(information, gram_)) {
    step = Eigen::LLT<MatrixXd>(view(information)).solve(slope);
  } else {
    const Axes axes = principal_axes(information, root_);
    const double exhausted_slope = 10 * kExhausted * std::sqrt(total_weight_);
    for (Index j = 0; j < slope.size(); ++j) {
      const double curvature = std::abs(axes.curvatures[j]);  // so that a saddle repels
      const double axis_slope = axes.directions.col(j).dot(slope);
      if (curvature < kExhausted && std::abs(axis_slope) < exhausted_slope) continue;
      step += axes.directions.col(j) * (axis_slope / std::max(curvature, kExhausted));
    }
    result.concave = axes.curvatures[0] > -kFlat;
  }
  result.decrement = step.dot(slope);
  return result;
}

bool Metric::has_flat_directions(const Matrix& information) const {
  return information.rows() > 0 && !is_well_curved(information, gram_);
}

PrincipalAxes Metric::axes_of(const Matrix& information) const {
  const Axes axes = principal_axes(information, root_);
  return {{axes.curvatures.begin(), axes.curvatures.end()}, to_matrix(axes.directions)};
}

Covariance Metric::covariance(const Matrix& information, bool ran_off) const {
  const Index size = as_index(information.rows());
  if (size == 0) return {};
  if (!ran_off && is_well_curved(information, gram_)) {
    const MatrixXd inverse =
        Eigen::LLT<MatrixXd>(view(information)).solve(MatrixXd::Identity(size, size));
    Covariance result{to_matrix(inverse), Matrix(information.rows(), 0)};
    result.regular.mirror_lower();
    return result;
  }
  Axes axes = principal_axes(information, root_);
  const double limit =
      ran_off ? std::max({kFlat, axes.curvatures[0], 0.01 / total_weight_}) : kFlat;
  const Index flat = (axes.curvatures.array() <= limit).count();
  for (Index j = 0; j < size; ++j) {
    axes.directions.col(j) /= std::sqrt(std::max(axes.curvatures[j], kFlat));
  }
  const MatrixXd regular = axes.directions.rightCols(size - flat);
  Covariance result{to_matrix(regular * regular.transpose()),
                    to_matrix(axes.directions.leftCols(flat))};
  result.regular.mirror_lower();
  return result;
}

Matrix cholesky_factor(const Matrix& matrix) {
  Matrix lower(matrix.rows(), matrix.rows());
  for (std::size_t j = 0; j < matrix.rows(); ++j) {
    const std::span<double> column = lower.column(j).subspan(j);
    std::ranges::copy(matrix.column(j).subspan(j), column.begin());
    for (std::size_t k = 0; k < j; ++k)
      add_scaled(column, -lower(j, k), lower.column(k).subspan(j));
    const double scale = column[0] > 1e-14 * matrix(j, j) ? 1 / std::sqrt(column[0]) : 0;
    for (double& entry : column) entry *= scale;
  }
  return lower;
}

bool solve_definite(const Matrix& matrix, std::span<double> x) {
  if (x.empty()) return true;
  const Eigen::LLT<MatrixXd> factor(view(matrix));
  if (factor.info() != Eigen::Success) return false;
  Eigen::Map<VectorXd> vector(x.data(), as_index(x.size()));
  vector = factor.solve(VectorXd(vector));
  return true;
}

Matrix generalised_inverse(const Matrix& symmetric) {
  const Matrix root = cholesky_factor(symmetric);
  Matrix inverse = Matrix::identity(root.rows());
  for (std::size_t j = 0; j < root.rows(); ++j) {
    forward_solve(root, inverse.column(j));
    backward_solve(root, inverse.column(j));
  }
  return inverse;
}

Matrix product(const Matrix& left, const Matrix& right) {
  return to_matrix(view(left) * view(right));
}

Matrix inverse_of(const Matrix& matrix) { return to_matrix(view(matrix).partialPivLu().inverse()); }

Matrix transposed(const Matrix& matrix) { return to_matrix(view(matrix).transpose()); }

Matrix covariance_of_columns(Matrix values) {
  const auto count = static_cast<double>(values.rows());
  for (std::size_t j = 0; j < values.columns(); ++j) {
    const std::span<double> column = values.column(j);
    const double mean = std::reduce(column.begin(), column.end()) / count;
    for (double& value : column) value = (value - mean) / std::sqrt(count - 1);
  }
  return product(transposed(values), values);
}

std::vector<Dependence> find_dependence(const Matrix& gram) {
  // A Cholesky factorisation in column order that skips each column whose pivot vanishes.
  std::vector<Dependence> result(gram.rows());
  std::vector<std::size_t> kept;
  Matrix upper(gram.rows(), gram.rows());
  for (std::size_t j = 0; j < gram.rows(); ++j) {
    const std::span<double> column = upper.column(kept.size()).first(kept.size());
    for (std::size_t k = 0; k < kept.size(); ++k) {
      column[k] = (gram(j, kept[k]) - dot(column.first(k), upper.column(k))) / upper(k, k);
    }
    const double pivot = gram(j, j) - dot(column, column);
    if (pivot > kDeterminedShare * gram(j, j)) {
      upper(kept.size(), kept.size()) = std::sqrt(pivot);
      kept.push_back(j);
      continue;
    }
    result[j].determined = true;
    for (std::size_t k = kept.size(); k-- > 0;) {  // back-substitute for the regression on them
      const double slope = column[k] / upper(k, k);
      add_scaled(column, -slope, upper.column(k).first(k));
      if (slope * slope * gram(kept[k], kept[k]) > 1e-8 * gram(j, j)) {
        result[j].by.insert(result[j].by.begin(), kept[k]);
      }
    }
  }
  return result;
}

}  // namespace plateau
