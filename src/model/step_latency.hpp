// A transformation model on a step baseline, or on one for each stratum.
#pragma once

#include <memory>

#include "distributions/transformations.hpp"
#include "model/model.hpp"
#include "model/step_baseline.hpp"

namespace plateau {

/// The name of the design, last in the encoding, whose one input is the stratum.
inline constexpr std::string_view kStrataDesign = "strata";

class StepLatency final : public Latency {
 public:
  /// `baselines` go by the levels of the encoding's strata, if it has any.
  StepLatency(Transformation form, std::vector<StepBaseline> baselines, const Encoding& encoding);
  static std::unique_ptr<const Latency> load(const Document& saved, const Model& model);

  const std::vector<StepBaseline>& baselines() const { return baselines_; }

  /// The same times, nodes and tail. It must have one stratum.
  std::shared_ptr<const Latency> with_jumps(std::span<const double> jumps,
                                            const Encoding& encoding) const;

  bool is_stepped() const override { return true; }
  std::string_view coefficient_scale() const override;
  std::span<const double> breaks() const override;
  Moment moment(double time) const override;
  bool prepare(LatencyState& state) const override;
  double cumulative_hazard(const LatencyState& state, const Moment& at) const override;
  void add_slopes(const LatencyState& state, const Moment& at,
                  const LatencySlope& slope) const override;
  StepTimes steps(const LatencyState& state) const override;
  std::vector<WeightedMoment> quadrature(double horizon) const override;
  bool is_proportional() const override;
  std::shared_ptr<const Latency> thinned() const override;
  std::vector<BaselineCurve> tabulate(const double* predictors, double follow_up) const override;
  Document save() const override;

 private:
  struct Strata {
    std::size_t position = 0;  ///< among a patient's inputs
    Input input = {};
  };

  StepLatency(Transformation form, std::vector<StepBaseline> baselines, Strata strata);
  static Strata strata_of(const Encoding& encoding);

  bool has_strata() const { return !strata_.input.levels.empty(); }
  const StepBaseline& baseline_of(const LatencyState& state) const {
    return baselines_[static_cast<std::size_t>(state.derived[1])];
  }
  Moment own_moment(const LatencyState& state, const Moment& at) const {
    return has_strata() ? baseline_of(state).moment(at.time) : at;
  }
  double hazard_at(const double* predictors, double baseline) const;

  Transformation form_;
  std::vector<StepBaseline> baselines_;
  Strata strata_;
  std::vector<double> pooled_times_;  ///< with strata only
};

}  // namespace plateau
