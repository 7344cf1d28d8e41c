#include "learners/spline_basis.hpp"

#include <map>

#include "numerics/triangular.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostKnots = 10;
constexpr std::size_t kMostSplineColumns = 400;

std::vector<double> quantile_knots(std::span<const double> values, std::size_t count) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> knots;
  for (std::size_t k = 0; k < count; ++k) {
    const double knot = sorted[k * (sorted.size() - 1) / (count - 1)];
    if (knots.empty() || knot > knots.back() + 0.02) knots.push_back(knot);
  }
  return knots;
}

// A natural spline's second derivative is a sum of hats, one at each inner knot, and a hat's double
// integral is a sum of three cubes. The roughness is then a tridiagonal form in the hats' heights,
// and whitening by it leaves a sum of squares. Returns a column of the cubes' weights for each.
Matrix whitened_cubes(std::span<const double> knots) {
  const std::size_t count = knots.size() - 2;
  Matrix roughness(count, count);
  Matrix hats(count, knots.size());
  for (std::size_t k = 0; k < count; ++k) {
    const double left = knots[k + 1] - knots[k];
    const double right = knots[k + 2] - knots[k + 1];
    roughness(k, k) = (left + right) / 3;
    if (k + 1 < count) roughness(k + 1, k) = right / 6;
    hats(k, k) = 1 / (6 * left);
    hats(k, k + 2) = 1 / (6 * right);
    hats(k, k + 1) = -hats(k, k) - hats(k, k + 2);
  }
  const Matrix root = cholesky_factor(roughness);
  for (std::size_t k = 0; k < knots.size(); ++k) forward_solve(root, hats.column(k));
  return transposed(hats);
}

}  // namespace

SplineColumns::SplineColumns(const Lesson& lesson, bool products) {
  const std::size_t count = lesson.features.columns();
  add_product(lesson, count, count);
  for (std::size_t j = 0; j < count; ++j) {
    add_product(lesson, j, count);
    add_spline(lesson, j, std::min(kMostKnots, kMostSplineColumns / count + 2));
    for (std::size_t k = 0; k < j && products; ++k) add_product(lesson, j, k);
  }
}

void SplineColumns::add_product(const Lesson& lesson, std::size_t feature, std::size_t other) {
  Buffer<double>& values = values_.emplace_back(lesson.size(), 1.0);
  for (const std::size_t j : {feature, other}) {
    if (j < lesson.features.columns())
      std::ranges::transform(values, lesson.features.column(j), values.begin(), std::multiplies());
  }
  recipes_.push_back({{{feature, other, 1}}});
  groups_.push_back({size() - 1, size()});
}

void SplineColumns::add_spline(const Lesson& lesson, std::size_t feature, std::size_t knot_count) {
  const std::span<const double> x = lesson.features.column(feature);
  const std::vector<double> knots = quantile_knots(x, knot_count);
  if (knots.size() < 3) return;
  const Matrix weights = whitened_cubes(knots);
  const std::size_t one = lesson.features.columns();
  const double total = lesson.total_weight();
  const double mean = dot(x, lesson.weight) / total;
  Buffer<double> centred(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) centred[i] = lesson.weight[i] * (x[i] - mean);
  const double spread = dot(centred, x);
  groups_.push_back({size(), size() + weights.columns()});
  for (std::size_t j = 0; j < weights.columns(); ++j) {
    Buffer<double>& values = values_.emplace_back(x.size(), 0.0);
    Recipe& recipe = recipes_.emplace_back();
    for (std::size_t k = 0; k < j + 3; ++k) {
      recipe.cubes.push_back({feature, knots[k], weights(k, j)});
      for (std::size_t i = 0; i < x.size(); ++i) {
        const double beyond = std::max(0.0, x[i] - knots[k]);
        values[i] += weights(k, j) * beyond * beyond * beyond;
      }
    }
    // The straight line has a penalty of its own, so it is taken out.
    const double slope = dot(centred, values) / spread;
    const double level = dot(lesson.weight, values) / total - slope * mean;
    for (std::size_t i = 0; i < x.size(); ++i) values[i] -= level + slope * x[i];
    recipe.products = {{one, one, -level}, {feature, one, -slope}};
  }
}

std::shared_ptr<const LearntFunction> SplineColumns::function(
    std::span<const double> coefficients) const {
  std::map<std::pair<std::size_t, std::size_t>, double> products;
  std::map<std::pair<std::size_t, double>, double> cubes;
  for (std::size_t j = 0; j < size(); ++j) {
    if (coefficients[j] == 0) continue;
    for (const ProductTerm& term : recipes_[j].products)
      products[{term.feature, term.other}] += coefficients[j] * term.coefficient;
    for (const CubeTerm& term : recipes_[j].cubes)
      cubes[{term.feature, term.knot}] += coefficients[j] * term.coefficient;
  }
  Recipe all;
  for (const auto& [key, coefficient] : products)
    all.products.push_back({key.first, key.second, coefficient});
  for (const auto& [key, coefficient] : cubes)
    all.cubes.push_back({key.first, key.second, coefficient});
  return std::make_shared<AdditiveFunction>(std::move(all.products), std::move(all.cubes));
}

}  // namespace plateau
