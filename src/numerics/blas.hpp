// The library's only contact with OpenBLAS.
#pragma once

#include "numerics/block_kernels.hpp"

namespace plateau {

/// BlockKernels::add_cross for wide blocks. Returns false in a build without OpenBLAS.
bool add_cross_with_blas(const Block& x, const double* weights, const Block& y, Corner out);

}  // namespace plateau
