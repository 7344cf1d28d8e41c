#include "learners/scaling.hpp"

#include <algorithm>

#include "numerics/matrix.hpp"
#include "support/buffer.hpp"

namespace plateau {

Scaling Scaling::of(std::span<const double> values, std::span<const double> weights) {
  Buffer<double> pulled(values.begin(), values.end());
  const auto ranked = [&](std::size_t rank) {
    std::ranges::nth_element(pulled, pulled.begin() + static_cast<std::ptrdiff_t>(rank));
    return pulled[rank];
  };
  double low = ranked(values.size() / 100);
  double high = ranked(values.size() - 1 - values.size() / 100);
  if (low == high) {  // as for a rare level
    low = std::ranges::min(values);
    high = std::ranges::max(values);
  }
  if (low == high) return {low, kInfinity};
  std::ranges::transform(values, pulled.begin(),
                         [&](double value) { return std::clamp(value, low, high); });
  return {dot(pulled, weights) / std::reduce(weights.begin(), weights.end()),
          weighted_deviation(pulled, weights)};
}

}  // namespace plateau
