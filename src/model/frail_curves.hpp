// A parametric model whose two predictors are shifted by effects that a cluster shares. Its curves
// are those of a known cluster, or else their mean over normal effects.
#pragma once

#include "model/model.hpp"

namespace plateau {

/// In the latency predictor and in the incidence predictor.
struct Shifts {
  double latency = 0;
  double incidence = 0;
};

/// The Cholesky factor of the effects' covariance.
struct EffectsRoot {
  double latency = 0;
  double shared = 0;
  double incidence = 0;

  Shifts operator()(double first, double second) const {
    return {latency * first, shared * first + incidence * second};
  }
  double incidence_deviation() const { return std::hypot(shared, incidence); }
};

class FrailCurves final : public Latency, public Surface {
 public:
  FrailCurves(const Model& conditional, EffectsRoot root, std::vector<Shifts> clusters);

  /// Wraps the model's own latency.
  static void install(EffectsRoot root, std::vector<Shifts> clusters, Model& model);
  static void load(const Document& saved, Model& model);

  double value(const double* /*inputs*/) const override { return 0; }
  double predictor(const LatencyState& patient) const override;
  using Surface::add_slopes;

  bool is_stepped() const override { return false; }
  std::string_view coefficient_scale() const override { return inner_->coefficient_scale(); }
  std::span<const double> breaks() const override { return inner_->breaks(); }
  Moment moment(double time) const override { return inner_->moment(time); }
  bool prepare(LatencyState& state) const override;
  double cumulative_hazard(const LatencyState& state, const Moment& at) const override {
    return average(state, at, false);
  }
  double log_hazard(const LatencyState& state, const Moment& at) const override {
    return average(state, at, true);
  }

  /// Its intervals come from an ensemble.
  void add_slopes(const LatencyState& /*state*/, const Moment& /*at*/,
                  const LatencySlope& /*slope*/) const override {}

  std::vector<BaselineCurve> tabulate(const double* predictors, double follow_up) const override {
    return inner_->tabulate(predictors, follow_up);
  }
  Document save() const override;

 private:
  /// Null unless the patient's cluster is known.
  const Shifts* shifts_of(const LatencyState& patient) const;
  double mean_cure(double predictor, double deviation) const;
  double average(const LatencyState& state, const Moment& at, bool of_hazard) const;

  std::shared_ptr<const Latency> inner_;
  std::size_t predictor_count_;
  bool has_cure_;
  Link link_;
  EffectsRoot root_;
  std::vector<Shifts> clusters_;
};

}  // namespace plateau
