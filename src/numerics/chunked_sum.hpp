// A log-likelihood's sum over rows, on many threads and with the same result on any number.
#pragma once

#include <atomic>
#include <cmath>

#include "numerics/block_kernels.hpp"
#include "numerics/curvature.hpp"

namespace plateau {

/// add_chunk(rows, sum) adds those rows' derivatives to `sum`, and returns their value. Once a
/// value is not finite the rest are skipped, and the result is NaN.
template <class AddChunk>
double sum_in_chunks(Range rows, NewtonSystem& system, Job& job, AddChunk add_chunk) {
  const std::size_t size = system.gradient.size();
  const std::size_t grain = chunk_rows(rows.size(), size);
  if (rows.size() <= grain) return add_chunk(rows, system);
  std::vector<std::pair<double, NewtonSystem>> parts((rows.size() + grain - 1) / grain);
  std::atomic<bool> failed = false;
  job.for_ranges(rows.size(), grain, [&](Range chunk) {
    if (failed) return;
    auto& [value, sum] = parts[chunk.begin / grain];
    sum = NewtonSystem(size);
    value = add_chunk(Range{rows.begin + chunk.begin, rows.begin + chunk.end}, sum);
    if (!std::isfinite(value)) failed = true;
  });
  if (failed) return kMissing;
  double total = 0;
  for (const auto& [value, sum] : parts) {
    total += value;
    system.add(sum);
  }
  return total;
}

/// The same with a function for each block.
template <class AddBlock>
double sum_in_blocks(Range rows, NewtonSystem& system, Job& job, AddBlock add_block) {
  return sum_in_chunks(rows, system, job, [&](Range chunk, NewtonSystem& sum) {
    double value = 0;
    for_each_block(chunk, [&](Range block) { value += add_block(block, sum); });
    return value;
  });
}

}  // namespace plateau
