#include "numerics/block_kernels.hpp"

#include <algorithm>

namespace plateau {

const BlockKernels& block_kernels(Isa isa) {
  return PLATEAU_DISPATCH(isa, compiled_block_kernels)();
}

std::size_t chunk_rows(std::size_t rows, std::size_t width) {
  constexpr std::size_t kFewestRows = 1024;
  constexpr std::size_t kMostChunks = 128;
  // Each chunk keeps a width-by-width sum; together those stay well below the size of the data.
  const std::size_t wanted = std::max({kFewestRows, rows / kMostChunks, 8 * width});
  return (wanted + kBlockRows - 1) / kBlockRows * kBlockRows;
}

}  // namespace plateau
