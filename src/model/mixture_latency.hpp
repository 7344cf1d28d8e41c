// Accelerated failure time, in which log T less the predictor is a mixture of normals.
#pragma once

#include "model/model.hpp"

namespace plateau {

struct NormalComponent {
  double weight;
  double mean;
  double deviation;
};

/// From each one's three numbers in turn.
std::vector<NormalComponent> components_of(std::span<const double> numbers);

class MixtureLatency final : public Latency {
 public:
  /// The weights sum to 1.
  explicit MixtureLatency(std::vector<NormalComponent> components)
      : components_(std::move(components)) {}
  static std::unique_ptr<const Latency> load(const Document& saved, const Model& model);

  /// Both of a log time less the predictor.
  double log_survival(double residual) const;
  double log_density(double residual) const;

  bool is_stepped() const override { return false; }
  std::string_view coefficient_scale() const override { return "log time ratio"; }
  std::span<const double> breaks() const override { return {}; }
  Moment moment(double time) const override { return {time, std::log(time)}; }
  bool prepare(LatencyState& /*state*/) const override { return true; }
  double cumulative_hazard(const LatencyState& state, const Moment& at) const override {
    return -log_survival(at.baseline - state.predictors[0]);
  }
  double log_hazard(const LatencyState& state, const Moment& at) const override;

  /// Its intervals come from an ensemble.
  void add_slopes(const LatencyState& /*state*/, const Moment& /*at*/,
                  const LatencySlope& /*slope*/) const override {}

  Document save() const override;

 private:
  /// The log of the sum of factor e^exponent, the pair that `log_term(component, z)` returns.
  template <class Function>
  double log_mean(double residual, Function log_term) const;

  std::vector<NormalComponent> components_;
};

}  // namespace plateau
