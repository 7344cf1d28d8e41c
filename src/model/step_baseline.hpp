// A cumulative baseline L(t) that jumps at each event time.
#pragma once

#include "model/latency.hpp"

namespace plateau {

/// What L does after its last step: stays level, becomes infinite, or grows as a power of time.
enum class Beyond { flat, zero, power };

struct StepBaseline {
  std::vector<double> times;
  std::vector<double> cumulative;  ///< for centred covariates; the last may be infinite
  std::vector<double> nodes =
      {};  ///< steps taken at each node of BaselineNoise, from 0 to all that are finite
  Beyond tail = Beyond::flat;
  double power = 1;
  std::size_t first_node = 0;  ///< where its nodes start among those of all the strata

  Moment moment(double time) const;

  /// Integrates a function of L from 0 to `horizon`. Empty if there is no short rule.
  std::vector<WeightedMoment> quadrature(double horizon) const;

  /// Without nodes, and with a few hundred steps at most.
  StepBaseline thinned() const;

  Document::Fields save() const;
  static StepBaseline load(const Document& saved);
};

}  // namespace plateau
