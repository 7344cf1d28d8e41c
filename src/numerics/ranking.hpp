// Rows in order of a score of any sign, and the runs in which it ties.
#pragma once

#include <algorithm>

#include "numerics/sort.hpp"

namespace plateau {

/// The values returned are the scores less their minimum. `scores` must be finite.
inline SortedRows sort_by_score(std::span<const uint32_t> rows, std::span<const double> scores,
                                Job& job) {
  double least = kInfinity;
  for (const uint32_t row : rows) least = std::min(least, scores[row]);
  Buffer<double> shifted(scores.size());
  for (const uint32_t row : rows) shifted[row] = scores[row] - least;
  return sort_rows(rows, shifted, job);
}

/// Calls visit(range) for each run of equal values.
template <class Visit>
void for_each_tie(std::span<const double> values, Visit visit) {
  for (std::size_t begin = 0, end = 0; begin < values.size(); begin = end) {
    for (++end; end < values.size() && values[end] == values[begin];) ++end;
    visit(Range{begin, end});
  }
}

}  // namespace plateau
