// The fitted time-to-event part of a model.
#pragma once

#include <array>
#include <memory>
#include <numeric>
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
  double stretch = 1;  ///< in a smooth tail: the baseline over its value at the last step
};

struct WeightedMoment {
  Moment moment;
  double weight;
};

/// What a latency knows of one patient. The arrays start unset, since most latencies use little.
struct LatencyState {
  explicit LatencyState(const double* its_predictors) : predictors(its_predictors) {}

  const double* predictors;  ///< those of the latency's designs
  const double* inputs = nullptr;
  double incidence = 0;       ///< its linear predictor
  double cluster = kMissing;  ///< its position, in a conditional prediction
  bool stands_alone = false;  ///< the question is about the uncured only
  std::array<double, kMaxPredictors> derived;
  std::array<std::array<double, kMaxKernelSteps + 1>, 2> curves;  ///< a kernel model's
};

/// The times at which one patient's curve steps down: each of `times` multiplied by `scale`.
struct StepTimes {
  std::span<const double> times;
  double scale = 1;
  bool has_smooth_tail = false;

  double operator[](std::size_t k) const { return times[k] * scale; }

  /// A time at which the curve has its level after step k, whatever rounding does.
  double level_after(std::size_t k) const {
    return scale == 1 || k + 1 == times.size() ? (*this)[k]
                                               : std::midpoint(times[k], times[k + 1]) * scale;
  }
};

/// A curve for covariates of zero.
struct BaselineCurve {
  std::vector<double> times = {};
  std::vector<double> log_cumulative_hazards = {};
  std::string stratum = {};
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

  /// Whether a larger predictor makes the event later.
  bool more_is_later() const {
    const std::string_view scale = coefficient_scale();
    return scale == "log time ratio" || scale == "log survival odds ratio" ||
           scale == "log scale ratio";
  }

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

  /// Stepped latencies only.
  virtual StepTimes steps(const LatencyState& /*state*/) const { return {breaks()}; }

  /// A rule, if one serves every patient, for integrating a function of a stepped curve from 0 to
  /// `horizon`.
  virtual std::vector<WeightedMoment> quadrature(double /*horizon*/) const { return {}; }

  /// Whether it is Cox's: one finite step baseline, which the predictor multiplies.
  virtual bool is_proportional() const { return false; }

  /// Whether its own coefficients cannot be negative, as a monotone spline's cannot.
  virtual bool has_positive_parameters() const { return false; }

  /// Whether saving it would write down patients' rows.
  virtual bool holds_patients() const { return false; }

  /// A copy with no uncertainty and a bounded size, for an ensemble; null if this will do.
  virtual std::shared_ptr<const Latency> thinned() const { return nullptr; }

  /// The curves of a patient with these predictors: by default, at equally spaced times.
  virtual std::vector<BaselineCurve> tabulate(const double* predictors, double follow_up) const;

  virtual Document save() const = 0;
};

}  // namespace plateau
