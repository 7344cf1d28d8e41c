// The events and the numbers at risk at each distinct event time.
#pragma once

#include <cstdint>
#include <span>

#include "support/buffer.hpp"

namespace plateau {

/// Rows in order of time.
struct OrderedOutcomes {
  std::span<const double> time;
  std::span<const double> event;
  std::span<const double> weight;
};

/// One entry per distinct event time, ascending. Counts are sums of weights.
struct RiskTable {
  Buffer<double> time;
  Buffer<double> events;
  Buffer<double> at_risk;
  Buffer<double> survival;      ///< Kaplan-Meier, just after the time
  Buffer<uint32_t> first_row;   ///< the first row at or after the time
  std::size_t plateau_row = 0;  ///< the first row after the last event time

  std::size_t size() const { return time.size(); }

  /// The Kaplan-Meier plateau, less any last events among so few at risk that they could be flukes.
  double steady_plateau() const;
};

/// There must be at least one event.
RiskTable make_risk_table(const OrderedOutcomes& rows);

}  // namespace plateau
