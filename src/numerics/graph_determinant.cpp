#include "numerics/graph_determinant.hpp"

#include <Eigen/SparseCholesky>
#include <cmath>
#include <numbers>

namespace plateau {
namespace {

double sparse_log_determinant(std::span<const double> degrees, const Edges& edges, double alpha) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(degrees.size() + edges.size());
  for (int node = 0; const double degree : degrees) {
    entries.emplace_back(node, node, degree);
    ++node;
  }
  for (const auto& [one, other] : edges)
    entries.emplace_back(std::max(one, other), std::min(one, other), -alpha);
  Eigen::SparseMatrix<double> lower(std::ssize(degrees), std::ssize(degrees));
  lower.setFromTriplets(entries.begin(), entries.end());
  return Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(lower).vectorD().array().log().sum();
}

}  // namespace

GraphDeterminant::GraphDeterminant(std::span<const double> degrees, const Edges& edges, Job& job) {
  const auto angle = [](std::size_t k) {
    return std::numbers::pi * (static_cast<double>(k) + 0.5) / kTerms;
  };
  std::array<double, kTerms> values{};
  job.for_each_of(kTerms, kTerms * edges.size(), [&](std::size_t k) {
    values[k] = sparse_log_determinant(
        degrees, edges, 1 - std::pow(1 - kLargestAlpha, (1 + std::cos(angle(k))) / 2));
  });
  for (std::size_t j = 0; j < kTerms; ++j) {
    for (std::size_t k = 0; k < kTerms; ++k)
      series_[j] +=
          (j == 0 ? 1 : 2) * values[k] * std::cos(static_cast<double>(j) * angle(k)) / kTerms;
  }
}

// Clenshaw's recurrence, and its derivative.
std::array<double, 2> GraphDeterminant::operator()(double alpha) const {
  const double span = std::log1p(-kLargestAlpha);
  const double x = 2 * std::log1p(-alpha) / span - 1;
  std::array<double, 2> sums{};
  std::array<double, 2> slopes{};
  for (std::size_t j = kTerms - 1; j > 0; --j) {
    slopes = {2 * sums[0] + 2 * x * slopes[0] - slopes[1], slopes[0]};
    sums = {series_[j] + 2 * x * sums[0] - sums[1], sums[0]};
  }
  return {series_[0] + x * sums[0] - sums[1],
          (sums[0] + x * slopes[0] - slopes[1]) * -2 / (span * (1 - alpha))};
}

}  // namespace plateau
