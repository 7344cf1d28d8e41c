// A small weighted sample that stands for a large one, from which to find starting values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "design/design_matrix.hpp"

namespace plateau {

/// Nothing if the patients are too few for thinning to pay.
std::optional<std::size_t> thinning_stride(std::size_t patients, std::size_t coefficients);

/// Meets patients from the last in time to the first. Keeps one of each run of the censored, and
/// likewise of those with the event.
class Thinner {
 public:
  explicit Thinner(std::size_t stride) : stride_(stride) {}

  /// The patient who stands for this one: itself if it is kept.
  std::size_t stand_in(std::size_t patient, double event);

 private:
  std::size_t stride_;
  std::size_t later_events_ = 0;
  std::array<std::size_t, 2> to_skip_{};  // by event flag
  std::array<std::size_t, 2> last_kept_{};
};

struct ThinnedRows {
  Buffer<uint32_t> rows;
  Buffer<double> weights;
};

/// The rows must be in order of time.
std::optional<ThinnedRows> thin(const DesignMatrix& design, std::span<const double> event);

}  // namespace plateau
