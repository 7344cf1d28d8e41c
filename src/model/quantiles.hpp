// The time by which a given share of a group has had the event.
#pragma once

#include "model/intervals.hpp"

namespace plateau {

/// The first time at which survival is at most 1 - probability; infinite if it never falls so far.
double quantile(const Curves& curves, Group group, double probability);

/// The times at which the two limits of the survival curve's interval cross that level
/// (Brookmeyer and Crowley).
Interval quantile_interval(const Curves& curves, Group group, double probability, double z);

}  // namespace plateau
