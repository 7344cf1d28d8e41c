#include "design/thinning.hpp"

#include <algorithm>

namespace plateau {
namespace {

constexpr std::size_t kLongestStride = 16;
constexpr std::size_t kShortestStride = 4;
constexpr std::size_t kRowsPerCoefficient = 100;
constexpr std::size_t kFewestRows = 1000;

/// The tail rests on few patients, so the last events are all kept: the stride grows by one for
/// each this many events that are still to come.
constexpr std::size_t kEventsPerStride = 100;

}  // namespace

std::optional<std::size_t> thinning_stride(std::size_t patients, std::size_t coefficients) {
  const std::size_t wanted = std::max(kFewestRows, kRowsPerCoefficient * coefficients);
  const std::size_t stride = std::min(kLongestStride, patients / wanted);
  return stride < kShortestStride ? std::nullopt : std::optional(stride);
}

std::size_t Thinner::stand_in(std::size_t patient, double event) {
  const auto kind = static_cast<std::size_t>(static_cast<int>(event));
  later_events_ += kind;
  if (to_skip_[kind]-- == 0) {
    to_skip_[kind] = std::min(stride_ - 1, kind == 1 ? later_events_ / kEventsPerStride : stride_);
    last_kept_[kind] = patient;
  }
  return last_kept_[kind];
}

std::optional<ThinnedRows> thin(const DesignMatrix& design, std::span<const double> event) {
  const std::optional<std::size_t> stride =
      thinning_stride(event.size(), design.coefficient_count());
  if (!stride) return std::nullopt;
  Thinner thinner(*stride);
  ThinnedRows kept;
  for (std::size_t row = event.size(); row-- > 0;) {
    const std::size_t place = thinner.stand_in(kept.rows.size(), event[row]);
    if (place == kept.rows.size()) {
      kept.rows.push_back(static_cast<uint32_t>(row));
      kept.weights.push_back(0);
    }
    kept.weights[place] += design.weights()[row];
  }
  std::ranges::reverse(kept.rows);
  std::ranges::reverse(kept.weights);
  return kept;
}

}  // namespace plateau
