// The time by which a given share of a group has had the event.
#pragma once

#include "model/intervals.hpp"

namespace plateau {

/// The first time at which survival is at most 1 - probability; infinite if it never falls so far.
/// Only a smooth latency has derivatives to add.
double quantile(const Curves& curves, Group group, double probability, Slope slope = {});

/// For a smooth latency: the time at which log survival falls to `log_level`, or infinity.
double time_of_log_survival(const Curves& curves, Group group, double log_level);

/// For a stepped latency: the times at which the two limits of the survival curve's interval cross
/// that level (Brookmeyer and Crowley).
Interval quantile_interval(const Curves& curves, Group group, double probability, double z);

}  // namespace plateau
