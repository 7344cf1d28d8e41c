#include "estimators/bayesian/draws.hpp"

#include <algorithm>

#include "numerics/weighted_quantiles.hpp"

namespace plateau {

std::vector<double> row_of(const Draws& draws, std::size_t row) {
  std::vector<double> values(draws.columns());
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = draws(row, k);
  return values;
}

std::vector<double> mean_draw(const Draws& draws, std::span<const std::size_t> chosen) {
  std::vector<double> mean(draws.rows());
  for (const std::size_t k : chosen)
    add_scaled(mean, 1 / static_cast<double>(chosen.size()), draws.column(k));
  return mean;
}

std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most) {
  std::vector<std::size_t> positions(std::min(count, most));
  for (std::size_t k = 0; k < positions.size(); ++k) positions[k] = k * count / positions.size();
  return positions;
}

Credible::Credible(std::vector<double> values, double level) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const auto negative = static_cast<double>(std::ranges::lower_bound(values, 0.0) - values.begin());
  mean = std::reduce(values.begin(), values.end()) / count;
  deviation = weighted_deviation(values, std::vector(values.size(), 1.0));
  lower = percentile(values, (1 - level) / 2);
  upper = percentile(values, (1 + level) / 2);
  p = std::min(1.0, 2 * std::max(std::min(negative, count - negative), 0.5) / count);
}

}  // namespace plateau
