// Accelerated failure time on a step baseline: Su(t) = exp(-L(t e^-b)), for the predictor b.
#pragma once

#include <memory>

#include "model/model.hpp"
#include "model/step_baseline.hpp"

namespace plateau {

class AcceleratedLatency final : public Latency {
 public:
  explicit AcceleratedLatency(StepBaseline baseline) : baseline_(std::move(baseline)) {}

  static std::unique_ptr<const Latency> load(const Document& saved, const Model& model) {
    require_sound(model.encoding.designs.size() == model.latency_design() + 1 &&
                      model.uncertainty.coverage() > Coverage::one_patient,
                  "its latency does not match its terms");
    return std::make_unique<AcceleratedLatency>(StepBaseline::load(saved));
  }

  bool is_stepped() const override { return true; }
  std::string_view coefficient_scale() const override { return "log time ratio"; }
  std::span<const double> breaks() const override { return baseline_.times; }
  Moment moment(double time) const override { return {time}; }

  bool prepare(LatencyState& state) const override {
    state.derived[0] = std::exp(std::clamp(state.predictors[0], -300.0, 300.0));
    return true;
  }

  /// Scaling rounds, so a time next to a step counts as at it: a patient's own event, say.
  double cumulative_hazard(const LatencyState& state, const Moment& at) const override {
    constexpr double kRounding = 1e-12;
    const double time = at.time / state.derived[0];
    const double last = baseline_.times.back();
    return baseline_
        .moment(time > last * (1 + kRounding) ? time : std::min(last, time * (1 + kRounding)))
        .baseline;
  }

  /// Its intervals come from an ensemble.
  void add_slopes(const LatencyState& /*state*/, const Moment& /*at*/,
                  const LatencySlope& /*slope*/) const override {}

  StepTimes steps(const LatencyState& state) const override {
    return {baseline_.times, state.derived[0]};
  }

  std::shared_ptr<const Latency> thinned() const override {
    return std::make_shared<AcceleratedLatency>(baseline_.thinned());
  }

  std::vector<BaselineCurve> tabulate(const double* predictors,
                                      double /*follow_up*/) const override {
    BaselineCurve curve{baseline_.times, baseline_.cumulative};
    for (double& time : curve.times) time *= std::exp(predictors[0]);
    for (double& value : curve.log_cumulative_hazards) value = std::log(value);
    return {curve};
  }

  Document save() const override {
    Document::Fields fields = baseline_.save();
    fields["kind"] = std::string("accelerated");
    return fields;
  }

 private:
  StepBaseline baseline_;
};

}  // namespace plateau
