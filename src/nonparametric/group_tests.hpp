// Tests of whether a characteristic differs between groups. A weight counts as that many rows.
#pragma once

#include <string_view>

#include "numerics/chi_squared.hpp"
#include "numerics/weighted_quantiles.hpp"

namespace plateau {

struct GroupTest {
  std::string_view name = {};  ///< empty if there is nothing to test
  double statistic = kMissing;
  double p = kMissing;
};

/// Corrected for ties.
GroupTest kruskal_wallis(const std::vector<std::vector<WeightedValue>>& groups);

/// Pearson's test without continuity correction or, if any expected count is below 5, Fisher's.
/// Where there are too many tables to list, Fisher's p-value comes from a random sample of them.
GroupTest test_counts(const Matrix& counts, double seed);

}  // namespace plateau
