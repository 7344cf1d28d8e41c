// Small trials of every awkward kind: little or much cure, ties, short follow-up, wild units.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "plateau/plateau.hpp"

namespace validation {

using Values = std::vector<double>;
using Settings = std::map<std::string, std::string>;

plateau::Options options_of(const Settings& settings);

/// Times are near 1, arm is 0 or 1, and x is standard normal.
struct RandomTrial {
  explicit RandomTrial(uint64_t seed);

  plateau::Table table() const;

  /// The same patients, with times and x each multiplied by up to 10^6 or down to 10^-6.
  plateau::Table wild_table() const;

  Values time;
  Values event;
  Values arm;
  Values x;
  std::string formula;
  double time_unit;
  double x_unit;
};

}  // namespace validation
