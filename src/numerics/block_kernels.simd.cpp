#include "numerics/block_kernels.hpp"

#include <algorithm>

#include "numerics/blas.hpp"
#include "numerics/pack.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN
namespace {

// A tile of 3 x 4 sums, with the values being multiplied, fills the 16 vector registers.
constexpr std::size_t kTileRows = 3;
constexpr std::size_t kTileColumns = 4;

/// From this many columns on each side, OpenBLAS repays the copy into its own layout.
constexpr std::size_t kWideColumns = 96;

template <std::size_t Width>
void add_columns(const Block& x, std::size_t first, const double* coefficients, double* out) {
  std::array<const double*, Width> columns{};
  std::array<Pack, Width> factors{};
  for (std::size_t j = 0; j < Width; ++j) {
    columns[j] = x.column(first + j);
    factors[j] = coefficients[first + j];
  }
  const std::size_t count = x.rows.size();
  for (std::size_t i = 0; i < count; i += kLanes) {
    Pack sum = Pack::load(out + i, count - i);
#pragma GCC unroll 4
    for (std::size_t j = 0; j < Width; ++j) {
      sum = sum + factors[j] * Pack::load(columns[j] + i, count - i);
    }
    sum.store(out + i, count - i);
  }
}

void add_combination(const Block& x, const double* coefficients, double* out) {
  std::size_t j = 0;
  for (; j + 4 <= x.columns.size(); j += 4) add_columns<4>(x, j, coefficients, out);
  for (; j < x.columns.size(); ++j) add_columns<1>(x, j, coefficients, out);
}

/// out[a + b * stride] += left[a] . right[b].
template <std::size_t Rows, std::size_t Columns>
void add_tile(const double* const* left, const double* const* right, std::size_t count, double* out,
              std::size_t stride) {
  std::array<NarrowPack, Rows * Columns> sums;
  for (NarrowPack& sum : sums) sum = 0.0;
  const std::size_t whole = count / kVectorLanes * kVectorLanes;
  for (std::size_t i = 0; i < whole; i += kVectorLanes) {
#pragma GCC unroll 4
    for (std::size_t b = 0; b < Columns; ++b) {
      const NarrowPack value = NarrowPack::load(right[b] + i);
#pragma GCC unroll 4
      for (std::size_t a = 0; a < Rows; ++a) {
        sums[a + b * Rows] = multiply_add(NarrowPack::load(left[a] + i), value, sums[a + b * Rows]);
      }
    }
  }
#pragma GCC unroll 16
  for (std::size_t k = 0; k < Rows * Columns; ++k) {
    out[k % Rows + k / Rows * stride] += sum_of_lanes(sums[k]);
  }
  for (std::size_t i = whole; i < count; ++i) {
    for (std::size_t k = 0; k < Rows * Columns; ++k) {
      out[k % Rows + k / Rows * stride] += left[k % Rows][i] * right[k / Rows][i];
    }
  }
}

/// A row of tiles: `Rows` arrays against the first `width` columns of y.
template <std::size_t Rows>
void add_strip(const double* const* left, const Block& y, std::size_t width, double* out,
               std::size_t stride) {
  constexpr std::array kTileOfWidth{add_tile<Rows, 1>, add_tile<Rows, 2>, add_tile<Rows, 3>,
                                    add_tile<Rows, 4>};
  for (std::size_t first = 0; first < width; first += kTileColumns) {
    const std::size_t columns = std::min(kTileColumns, width - first);
    std::array<const double*, kTileColumns> right{};
    for (std::size_t b = 0; b < columns; ++b) right[b] = y.column(first + b);
    kTileOfWidth[columns - 1](left, right.data(), y.rows.size(), out + first * stride, stride);
  }
}

void add_dots(const Block& x, const double* weights, double* out) {
  add_strip<1>(&weights, x, x.columns.size(), out, 1);
}

void add_cross(const Block& x, const double* weights, const Block& y, Corner out) {
  if (y.columns.empty()) return;
  if (std::min(x.columns.size(), y.columns.size()) >= kWideColumns &&
      add_cross_with_blas(x, weights, y, out)) {
    return;
  }
  constexpr std::array kStripOfHeight{add_strip<1>, add_strip<2>, add_strip<3>};
  const std::size_t count = x.rows.size();
  alignas(64) std::array<BlockValues, kTileRows> weighted;
  const std::array<const double*, kTileRows> left{weighted[0].data(), weighted[1].data(),
                                                  weighted[2].data()};
  for (std::size_t first = 0; first < x.columns.size(); first += kTileRows) {
    const std::size_t rows = std::min(kTileRows, x.columns.size() - first);
    for (std::size_t a = 0; a < rows; ++a) {
      const double* column = x.column(first + a);
      for (std::size_t i = 0; i < count; i += kLanes) {
        (Pack::load(weights + i, count - i) * Pack::load(column + i, count - i))
            .store(&weighted[a][i]);
      }
    }
    const std::size_t width = out.row == out.column ? first + rows : y.columns.size();
    kStripOfHeight[rows - 1](left.data(), y, width, &(*out.matrix)(out.row + first, out.column),
                             out.matrix->rows());
  }
}

void scale_by_exp(const double* values, const double* exponents, double scale, double limit,
                  std::size_t count, double* out) {
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Pack exponent = min(max(scale * Pack::load(exponents + i, count - i), -limit), limit);
    (Pack::load(values + i, count - i) * exp(exponent)).store(out + i, count - i);
  }
}

double sum_of_logs(const double* values, const double* weights, std::size_t count) {
  Pack sum = 0.0;
  for (std::size_t i = 0; i < count; i += kLanes) {
    sum = sum + Pack::load(weights + i, count - i) * log(Pack::load(values + i, count - i, 1));
  }
  return sum_of_lanes(sum);
}

double largest_magnitude(const double* values, std::size_t count) {
  Pack largest = 0.0;
  for (std::size_t i = 0; i < count; i += kLanes) {
    largest = max(largest, abs(Pack::load(values + i, count - i)));
  }
  return max_of_lanes(largest);
}

constexpr BlockKernels kKernels{.add_combination = add_combination,
                                .add_dots = add_dots,
                                .add_cross = add_cross,
                                .scale_by_exp = scale_by_exp,
                                .sum_of_logs = sum_of_logs,
                                .largest_magnitude = largest_magnitude};

}  // namespace
PLATEAU_ISA_END

template <>
const BlockKernels& compiled_block_kernels<PLATEAU_THIS_ISA>() {
  return kKernels;
}

}  // namespace plateau
