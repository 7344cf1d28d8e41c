// Ordering rows by a number.
#pragma once

#include <cstdint>
#include <span>

#include "support/buffer.hpp"
#include "support/job.hpp"

namespace plateau {

struct SortedRows {
  Buffer<uint32_t> rows;
  Buffer<double> values;  ///< the value of each of `rows`, ascending
};

/// Sorts `rows` by their values, which must not be negative or NaN. Ties keep their order.
SortedRows sort_rows(std::span<const uint32_t> rows, std::span<const double> values, Job& job);

}  // namespace plateau
