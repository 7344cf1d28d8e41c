// Several columns at once, for loops that gather and scatter.
#pragma once

#include <algorithm>
#include <array>

#include "numerics/matrix.hpp"

namespace plateau {

/// Four columns side by side. A walk over the rows mostly waits on their indices, so it takes
/// little longer for four than for one.
struct Bundle {
  static constexpr std::size_t kWidth = 4;
  std::array<double, kWidth> lanes{};

  template <class Function>
  static Bundle from(Function of_lane) {
    return {{of_lane(0U), of_lane(1U), of_lane(2U), of_lane(3U)}};
  }
  Bundle operator+(const Bundle& other) const {
    return from([&](std::size_t k) { return lanes[k] + other.lanes[k]; });
  }
  Bundle operator-(const Bundle& other) const {
    return from([&](std::size_t k) { return lanes[k] - other.lanes[k]; });
  }
  Bundle operator*(const Bundle& other) const {
    return from([&](std::size_t k) { return lanes[k] * other.lanes[k]; });
  }
  Bundle operator*(double factor) const {
    return from([&](std::size_t k) { return lanes[k] * factor; });
  }
  Bundle& operator+=(const Bundle& other) { return *this = *this + other; }
};

/// Up to four of some columns, from `first` on, as bundles. Spare lanes repeat the first.
class BundledColumns {
 public:
  BundledColumns(std::span<const double* const> all, std::size_t first)
      : width_(std::min(Bundle::kWidth, all.size() - first)) {
    for (std::size_t k = 0; k < Bundle::kWidth; ++k)
      columns_[k] = all[first + (k < width_ ? k : 0)];
  }

  Bundle operator[](std::size_t row) const {
    return Bundle::from([&](std::size_t k) { return columns_[k][row]; });
  }
  Buffer<Bundle> read(std::size_t rows) const {
    Buffer<Bundle> values(rows);
    for (std::size_t row = 0; row < rows; ++row) values[row] = (*this)[row];
    return values;
  }

  /// Writes as many lanes as it has columns, to those of `matrix` from `first` on.
  void write(std::span<const Bundle> values, Matrix& matrix, std::size_t first) const {
    for (std::size_t row = 0; row < values.size(); ++row) {
      for (std::size_t k = 0; k < width_; ++k) matrix(row, first + k) = values[row].lanes[k];
    }
  }

 private:
  std::size_t width_;
  std::array<const double*, Bundle::kWidth> columns_{};
};

inline std::size_t bundle_count(std::size_t columns) {
  return (columns + Bundle::kWidth - 1) / Bundle::kWidth;
}

}  // namespace plateau
