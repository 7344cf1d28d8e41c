#include "design/thinning.hpp"

#include <algorithm>
#include <array>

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

// Keeps one of each run of censored rows, and likewise of events, with the run's weight.
std::optional<ThinnedRows> thin(const DesignMatrix& design, std::span<const double> event) {
  const std::size_t wanted =
      std::max(kFewestRows, kRowsPerCoefficient * design.coefficient_count());
  const std::size_t stride = std::min(kLongestStride, event.size() / wanted);
  if (stride < kShortestStride) return std::nullopt;

  ThinnedRows kept;
  std::array<std::size_t, 2> to_skip{};  // by event flag
  std::array<std::size_t, 2> last_kept{};
  std::size_t later_events = 0;
  for (std::size_t row = event.size(); row-- > 0;) {
    const auto kind = static_cast<std::size_t>(static_cast<int>(event[row]));
    later_events += kind;
    if (to_skip[kind]-- == 0) {
      to_skip[kind] = std::min(stride - 1, kind == 1 ? later_events / kEventsPerStride : stride);
      last_kept[kind] = kept.rows.size();
      kept.rows.push_back(static_cast<uint32_t>(row));
      kept.weights.push_back(0);
    }
    kept.weights[last_kept[kind]] += design.weights()[row];
  }
  std::ranges::reverse(kept.rows);
  std::ranges::reverse(kept.weights);
  return kept;
}

}  // namespace plateau
