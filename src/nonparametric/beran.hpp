// Beran's estimator: the Kaplan-Meier curve with each row weighted by its nearness in a covariate.
#pragma once

#include <algorithm>
#include <vector>

#include "nonparametric/risk_table.hpp"

namespace plateau {

/// Epanechnikov's kernel, without its constant. `distance` is in bandwidths.
inline double epanechnikov(double distance) { return std::max(0.0, 1 - distance * distance); }

/// The patients of a kernel estimate, in order of covariate, step and outcome. Equal ones share a
/// cell, so neither the order of the rows nor weights for repeats can matter.
struct KernelCells {
  std::vector<double> times;  ///< of the steps
  std::vector<double> x = {};
  std::vector<double> steps_survived = {};  ///< at how many steps the cell is at risk
  std::vector<double> events = {};          ///< the weight that has the event at the last of those
  std::vector<double> weights = {};

  /// With a `bin_width` above 0, rows within a bin of the covariate move to its mean. With more
  /// than `most_steps` event times, runs of them merge.
  static KernelCells gather(const OrderedOutcomes& rows, std::span<const double> covariate,
                            double bin_width, std::size_t most_steps);

  /// Sets the survival, and the variance of its log, after 0, 1, ... steps. Returns false if no
  /// row lies within `bandwidth` of `at`.
  bool beran(double at, double bandwidth, std::span<double> survival,
             std::span<double> variance) const;
};

}  // namespace plateau
