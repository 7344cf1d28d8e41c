// A few weighted subjects who stand for many, from whom to find starting values.
#pragma once

#include "estimators/step_baseline/paths.hpp"

namespace plateau {

struct ThinnedPaths {
  Paths paths;                  ///< with only what a likelihood reads
  Buffer<uint32_t> rows;        ///< for each of their rows, that of the whole
  Buffer<uint32_t> whole_step;  ///< likewise for each of their steps
  Buffer<uint32_t> next_step;   ///< for each step of the whole, the first of theirs at or after it
};

/// Keeps about one subject in `stride`.
ThinnedPaths thin_paths(const Paths& whole, std::size_t stride);

}  // namespace plateau
