// A baseline is estimated too, by score equations G of its own, so an equation U that depends on it
// must be corrected: to U + A'G, where A = (-dG)^-1 dU and d is the derivative in the baseline.
#pragma once

#include <memory>

#include "nonparametric/risk_table.hpp"

namespace plateau {

/// What a row expects, with its derivative in its log cumulative hazard.
struct ExpectedEvents {
  double value = 0;
  double slope = 0;
};

/// A'G is the weighted sum over the rows of event * by_event - expected * by_expected.
struct BaselineCorrection {
  Buffer<double> by_event;
  Buffer<double> by_expected;
};

class MarginalBaseline {
 public:
  MarginalBaseline() = default;
  virtual ~MarginalBaseline() = default;
  MarginalBaseline(const MarginalBaseline&) = delete;
  MarginalBaseline& operator=(const MarginalBaseline&) = delete;

  /// Of the cumulative baseline. Infinite in a zero tail.
  virtual double log_value(std::size_t row) const = 0;

  /// How many of its own figures, such as a shape, are reported beside the coefficients.
  virtual std::size_t figure_count() const = 0;

  virtual void prepare(std::span<const ExpectedEvents> expected) = 0;

  /// Given an equation's derivative in each row's log_value(), or else for one of the figures.
  virtual BaselineCorrection correct(std::span<const double> slopes, std::size_t figure) const = 0;
};

/// t^shape. Its one figure is the log shape.
std::unique_ptr<MarginalBaseline> weibull_baseline(OrderedOutcomes rows, double log_shape);

/// Its figures are its values at `reported`, which are among the event times.
std::unique_ptr<MarginalBaseline> breslow_baseline(OrderedOutcomes rows,
                                                   std::span<const double> jumps, bool has_cure,
                                                   std::span<const double> reported);

}  // namespace plateau
