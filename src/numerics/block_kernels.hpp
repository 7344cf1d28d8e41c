// The loops that a fit spends its time in, over one cache-sized block of rows.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "numerics/isa.hpp"
#include "numerics/matrix.hpp"
#include "support/job.hpp"

namespace plateau {

inline constexpr std::size_t kBlockRows = 256;

/// One value per row of a block.
using BlockValues = std::array<double, kBlockRows>;

inline constexpr BlockValues kOnes = [] {
  BlockValues ones{};
  ones.fill(1);
  return ones;
}();

inline std::vector<const double*> columns_of(const Matrix& matrix) {
  std::vector<const double*> columns(matrix.columns());
  for (std::size_t j = 0; j < columns.size(); ++j) columns[j] = matrix.column(j).data();
  return columns;
}

/// At most kBlockRows rows of some columns.
struct Block {
  std::span<const double* const> columns;
  Range rows;

  const double* column(std::size_t j) const { return columns[j] + rows.begin; }
};

/// The top left corner of the part of a matrix that a kernel adds to.
struct Corner {
  Matrix* matrix;
  std::size_t row;
  std::size_t column;
};

/// Arrays passed beside a block hold one value per row of the block.
struct BlockKernels {
  /// out += X coefficients.
  void (*add_combination)(const Block& x, const double* coefficients, double* out);

  /// out += X' weights.
  void (*add_dots)(const Block& x, const double* weights, double* out);

  /// out += X' diag(weights) Y. On the diagonal of `out`, only the lower triangle is reliable.
  void (*add_cross)(const Block& x, const double* weights, const Block& y, Corner out);

  /// out = values * exp(exponents), each exponent first scaled and then clipped to +-limit.
  void (*scale_by_exp)(const double* values, const double* exponents, double scale, double limit,
                       std::size_t count, double* out);

  /// The sum of weights * log(values).
  double (*sum_of_logs)(const double* values, const double* weights, std::size_t count);

  /// The largest absolute value.
  double (*largest_magnitude)(const double* values, std::size_t count);
};

const BlockKernels& block_kernels(Isa isa);

template <Isa>
const BlockKernels& compiled_block_kernels();

/// Calls `visit` on each block of `rows`.
template <class Visit>
void for_each_block(Range rows, Visit visit) {
  for (std::size_t begin = rows.begin; begin < rows.end; begin += kBlockRows) {
    visit(Range{begin, begin + kBlockRows < rows.end ? begin + kBlockRows : rows.end});
  }
}

/// Rows per parallel task for a pass that sums a matrix of `width` columns. It depends on the
/// problem alone, so that sums are formed in the same order at any thread count.
std::size_t chunk_rows(std::size_t rows, std::size_t width);

}  // namespace plateau
