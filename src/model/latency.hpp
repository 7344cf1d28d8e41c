// The fitted time-to-event part of a model.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/uncertainty.hpp"
#include "support/document.hpp"
#include "table/table.hpp"

namespace plateau {

/// A time, with whatever a latency can work out about it before it meets a patient.
struct Moment {
  double time = 0;
  double baseline = 0;
  double position = 0;
};

struct WeightedMoment {
  Moment moment;
  double weight;
};

/// What a latency knows of one patient.
struct LatencyState {
  const double* predictors;  ///< those of the latency's designs
  std::array<double, kMaxPredictors> derived;
};

/// As Slope, for the latency's own predictors and baseline.
struct LatencySlope {
  double weight;
  double* predictors;
  Gradient* gradient;
  const BaselineNoise* noise;
};

class Latency {
 public:
  Latency() = default;
  virtual ~Latency() = default;
  Latency(const Latency&) = delete;
  Latency& operator=(const Latency&) = delete;

  virtual Moment moment(double time) const = 0;

  /// Fills `state.derived`.
  virtual void prepare(LatencyState& state) const = 0;

  /// -log Su; infinite where nobody is left.
  virtual double cumulative_hazard(const LatencyState& state, const Moment& at) const = 0;
  virtual void add_cumulative_hazard_slope(const LatencyState& state, const Moment& at,
                                           const LatencySlope& slope) const = 0;

  /// The times at which the curve steps down.
  virtual std::span<const double> step_times() const = 0;

  /// A rule for integrating a function of the cumulative hazard from 0 to `horizon`.
  virtual std::vector<WeightedMoment> quadrature(double horizon) const = 0;

  /// The curve of a patient whose latency predictor is `predictor`.
  virtual Table baseline_table(double predictor) const = 0;

  virtual Document save() const = 0;
};

}  // namespace plateau
