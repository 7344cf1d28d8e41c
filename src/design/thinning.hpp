// A small weighted sample that stands for a large one, from which to find starting values.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "design/design_matrix.hpp"

namespace plateau {

struct ThinnedRows {
  Buffer<uint32_t> rows;
  Buffer<double> weights;
};

/// The rows must be in order of time. Nothing if they are too few for thinning to pay.
std::optional<ThinnedRows> thin(const DesignMatrix& design, std::span<const double> event);

}  // namespace plateau
