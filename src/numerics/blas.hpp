// The library's only contact with OpenBLAS.
#pragma once

#include "numerics/block_kernels.hpp"

namespace plateau {

/// BlockKernels::add_cross for wide blocks. Returns false in a build without OpenBLAS.
bool add_cross_with_blas(const Block& x, const double* weights, const Block& y, Corner out);

/// Part of a column-major matrix.
struct MatrixView {
  const double* data;
  std::size_t stride;
  bool transposed = false;
};

struct ProductSizes {
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;
};

/// out += left right.
void add_product(MatrixView left, MatrixView right, ProductSizes sizes, double* out,
                 std::size_t out_stride);

}  // namespace plateau
