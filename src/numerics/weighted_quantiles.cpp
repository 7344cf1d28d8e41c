#include "numerics/weighted_quantiles.hpp"

#include <algorithm>
#include <cmath>

namespace plateau {

std::vector<double> weighted_quantiles(std::vector<WeightedValue> sample,
                                       std::span<const double> probabilities) {
  std::ranges::sort(sample, {}, &WeightedValue::value);
  double total = 0;
  for (WeightedValue& item : sample) item.weight = total += item.weight;  // now cumulative
  const double copies = std::max(total, static_cast<double>(sample.size()));

  const auto value_of_copy = [&](double copy) {
    const double middle = (copy + 0.5) * total / copies;
    const auto item = std::ranges::lower_bound(sample, middle, {}, &WeightedValue::weight);
    return item == sample.end() ? sample.back().value : item->value;
  };
  std::vector<double> quantiles;
  for (const double probability : probabilities) {
    const double position = probability * (copies - 1);
    const double below = std::floor(position);
    quantiles.push_back(
        std::lerp(value_of_copy(below), value_of_copy(below + 1), position - below));
  }
  return quantiles;
}

double percentile(std::span<const double> sorted, double share) {
  const auto count = static_cast<double>(sorted.size());
  const double rank = std::clamp((count + 1) * share, 1.0, count) - 1;
  const double below = sorted[static_cast<std::size_t>(std::floor(rank + 1e-9))];
  const double above = sorted[static_cast<std::size_t>(std::ceil(rank - 1e-9))];
  if (std::isinf(below) || std::isinf(above)) return share < 0.5 ? below : above;
  return below + (rank - std::floor(rank)) * (above - below);
}

}  // namespace plateau
