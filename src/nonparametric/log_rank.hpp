// The log-rank test.
#pragma once

#include "nonparametric/cases.hpp"
#include "numerics/chi_squared.hpp"

namespace plateau {

struct LogRank {
  std::vector<double> observed;
  std::vector<double> expected;
  ChiSquared test = {};
};

/// `group` gives each case's group, from 0 to `group_count` - 1, or kMissingCode to leave it out.
LogRank log_rank(const Cases& cases, std::span<const int32_t> group, std::size_t group_count);

}  // namespace plateau
