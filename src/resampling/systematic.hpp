// An evenly spaced sample, for work that need not see every row.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace plateau {

/// Positions, ascending, each drawn in proportion to its weight. There is one for each unit of
/// weight, or for each row if that is more, up to `most`. So whole weights that add up to no more
/// than that give exactly the repeated rows.
inline std::vector<std::size_t> systematic_sample(std::span<const double> weights,
                                                  std::size_t most) {
  const double total = std::reduce(weights.begin(), weights.end());
  const double size = std::min(static_cast<double>(most),
                               std::max(std::round(total), static_cast<double>(weights.size())));
  std::vector<std::size_t> positions;
  double passed = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    passed += weights[i];
    while ((static_cast<double>(positions.size()) + 0.5) * total < passed * size)
      positions.push_back(i);
  }
  return positions;
}

}  // namespace plateau
