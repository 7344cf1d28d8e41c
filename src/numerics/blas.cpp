#include "numerics/blas.hpp"

#include <algorithm>

#include "support/buffer.hpp"

#ifdef PLATEAU_HAS_OPENBLAS

extern "C" {
extern int blas_cpu_number;
extern int blas_num_threads;
// NOLINTNEXTLINE(readability-identifier-naming)
void dgemm_(const char* transpose_a, const char* transpose_b, const int* m, const int* n,
            const int* k, const double* alpha, const double* a, const int* a_stride,
            const double* b, const int* b_stride, const double* beta, double* c,
            const int* c_stride);
}

namespace plateau {
namespace {

/// Runs before OpenBLAS's own start-up, which would otherwise leave a worker thread in the host.
/// Our copy is private, so a host's own OpenBLAS keeps its setting.
[[gnu::constructor(101)]] void hold_openblas_to_one_thread() {
  blas_cpu_number = 1;
  blas_num_threads = 1;
}

/// On the diagonal, panels this tall skip most of the upper triangle.
constexpr std::size_t kPanelRows = 48;

}  // namespace

bool add_cross_with_blas(const Block& x, const double* weights, const Block& y, Corner out) {
  const std::size_t count = x.rows.size();
  Buffer<double> left(count * x.columns.size());
  Buffer<double> right(count * y.columns.size());
  for (std::size_t j = 0; j < x.columns.size(); ++j) {
    std::transform(weights, weights + count, x.column(j), &left[j * count], std::multiplies());
  }
  for (std::size_t j = 0; j < y.columns.size(); ++j) {
    std::copy_n(y.column(j), count, &right[j * count]);
  }
  const bool on_diagonal = out.row == out.column;
  const std::size_t panel = on_diagonal ? kPanelRows : x.columns.size();
  for (std::size_t first = 0; first < x.columns.size(); first += panel) {
    const std::size_t last = std::min(first + panel, x.columns.size());
    const auto rows = static_cast<int>(last - first);
    const auto columns = static_cast<int>(on_diagonal ? last : y.columns.size());
    const auto depth = static_cast<int>(count);
    const auto stride = static_cast<int>(out.matrix->rows());
    const double one = 1;
    dgemm_("T", "N", &rows, &columns, &depth, &one, &left[first * count], &depth, right.data(),
           &depth, &one, &(*out.matrix)(out.row + first, out.column), &stride);
  }
  return true;
}

void add_product(MatrixView left, MatrixView right, ProductSizes sizes, double* out,
                 std::size_t out_stride) {
  const auto rows = static_cast<int>(sizes.rows);
  const auto depth = static_cast<int>(sizes.depth);
  const auto columns = static_cast<int>(sizes.columns);
  const auto left_stride = static_cast<int>(left.stride);
  const auto right_stride = static_cast<int>(right.stride);
  const auto stride = static_cast<int>(out_stride);
  const double one = 1;
  dgemm_(left.transposed ? "T" : "N", right.transposed ? "T" : "N", &rows, &columns, &depth, &one,
         left.data, &left_stride, right.data, &right_stride, &one, out, &stride);
}

}  // namespace plateau

#else

bool plateau::add_cross_with_blas(const Block&, const double*, const Block&, Corner) {
  return false;
}

void plateau::add_product(MatrixView left, MatrixView right, ProductSizes sizes, double* out,
                          std::size_t out_stride) {
  const auto entry = [](MatrixView view, std::size_t i, std::size_t j) {
    return view.transposed ? view.data[j + i * view.stride] : view.data[i + j * view.stride];
  };
  for (std::size_t j = 0; j < sizes.columns; ++j) {
    for (std::size_t k = 0; k < sizes.depth; ++k) {
      for (std::size_t i = 0; i < sizes.rows; ++i)
        out[i + j * out_stride] += entry(left, i, k) * entry(right, k, j);
    }
  }
}

#endif
