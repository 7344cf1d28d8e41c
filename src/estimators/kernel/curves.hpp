// Beran's curves at one point for a whole grid of bandwidths, which is what choosing one needs.
#pragma once

#include <array>
#include <span>

#include "numerics/isa.hpp"

namespace plateau {

inline constexpr std::size_t kBandwidthCount = 100;

/// A value for each bandwidth, and some spare to fill the last pack.
using PerBandwidth = std::array<double, kBandwidthCount + 4>;

struct Neighbour {
  double squared_distance;
  bool had_event;
};

/// A piece of a loss: weight (survival - target)^2, on the curve after so many of the events.
struct Gap {
  std::size_t events;
  double target;
  double weight;
};

struct GridKernels {
  /// `patients` are in order of time. Sets the curve before any event and after each, or NaN for a
  /// bandwidth with nobody in it.
  void (*curves)(std::span<const Neighbour> patients, const PerBandwidth& inverse_squares,
                 PerBandwidth* out);

  /// Turns the curves into the survival of the uncured.
  void (*to_latency)(std::span<PerBandwidth> curves);

  /// A curve that is NaN counts as missing its target by 1.
  void (*add_gaps)(std::span<const Gap> gaps, const PerBandwidth* curves, PerBandwidth& losses);
};

template <Isa>
const GridKernels& compiled_grid_kernels();

}  // namespace plateau
