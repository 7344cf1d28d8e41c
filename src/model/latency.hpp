// The fitted time-to-event part of a model.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "model/uncertainty.hpp"
#include "support/document.hpp"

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

/// Where to add a quantity's derivatives, given those in the cumulative hazard and the log hazard.
struct LatencySlope {
  double by_cumulative_hazard;
  double by_log_hazard;
  double* predictors;
  Gradient* gradient;
  const BaselineNoise* noise;
};

/// A latency is either stepped, or smooth with a hazard at every time.
class Latency {
 public:
  Latency() = default;
  virtual ~Latency() = default;
  Latency(const Latency&) = delete;
  Latency& operator=(const Latency&) = delete;

  virtual bool is_stepped() const = 0;

  /// What a coefficient of the latency predictor is: "log hazard ratio", say.
  virtual std::string_view coefficient_scale() const = 0;

  /// The times at which the curve steps down or, if it is smooth, changes its formula.
  virtual std::span<const double> breaks() const = 0;

  virtual Moment moment(double time) const = 0;

  /// Fills `state.derived`. Returns false if the patient has no valid curve.
  virtual bool prepare(LatencyState& state) const = 0;

  /// -log Su; infinite where nobody is left.
  virtual double cumulative_hazard(const LatencyState& state, const Moment& at) const = 0;

  virtual void add_slopes(const LatencyState& state, const Moment& at,
                          const LatencySlope& slope) const = 0;

  /// Smooth latencies only.
  virtual double log_hazard(const LatencyState& /*state*/, const Moment& /*at*/) const {
    return kMissing;
  }

  /// Stepped latencies only: a rule for integrating a function of the curve from 0 to `horizon`.
  virtual std::vector<WeightedMoment> quadrature(double /*horizon*/) const { return {}; }

  /// The times, and the log cumulative hazard at each, that describe a patient with these
  /// predictors.
  virtual std::array<std::vector<double>, 2> tabulate(const double* predictors,
                                                      double follow_up) const = 0;

  virtual Document save() const = 0;
};

}  // namespace plateau
