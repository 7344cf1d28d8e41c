// A latency that follows a distribution whose parameters are the latency's linear predictors.
#pragma once

#include "distributions/distribution.hpp"
#include "model/model.hpp"

namespace plateau {

class ParametricLatency final : public Latency {
 public:
  explicit ParametricLatency(Distribution distribution) : distribution_(std::move(distribution)) {}
  static std::unique_ptr<const Latency> load(const Document& saved, std::size_t predictor_count);

  const Distribution& distribution() const { return distribution_; }

  bool is_stepped() const override { return false; }
  bool has_positive_parameters() const override { return distribution_.is_monotone(); }
  std::string_view coefficient_scale() const override { return distribution_.latency_scale(); }
  std::span<const double> breaks() const override { return distribution_.knot_times(); }
  Moment moment(double time) const override;
  bool prepare(LatencyState& state) const override;
  double cumulative_hazard(const LatencyState& state, const Moment& at) const override;
  void add_slopes(const LatencyState& state, const Moment& at,
                  const LatencySlope& slope) const override;
  double log_hazard(const LatencyState& state, const Moment& at) const override;

  Document save() const override;

 private:
  bool find_peaks(LatencyState& state) const;
  Moment highest_so_far(const LatencyState& state, const Moment& at) const;
  bool has_ended(const LatencyState& state, const Moment& highest) const;

  Distribution distribution_;
};

/// Refuses a Cox model, saying that `what` needs a parametric one.
const Distribution& require_distribution(const Model& model, std::string_view what);

}  // namespace plateau
