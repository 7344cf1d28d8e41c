// Proportional hazards on a step baseline: H(t) = L(t) exp(predictor).
#pragma once

#include <memory>

#include "model/latency.hpp"

namespace plateau {

class StepLatency final : public Latency {
 public:
  struct Steps {
    std::vector<double> times;
    std::vector<double> cumulative;  ///< L at each time, for centred covariates
    std::vector<double> nodes;       ///< steps taken at each node of BaselineNoise, from 0 to all
    bool zero_tail = false;          ///< whether Su is 0 after the last time
  };

  explicit StepLatency(Steps steps) : steps_(std::move(steps)) {}
  static std::unique_ptr<const Latency> load(const Document& saved, const BaselineNoise& noise);

  bool is_stepped() const override { return true; }
  std::string_view coefficient_scale() const override { return "log hazard ratio"; }
  std::span<const double> breaks() const override { return steps_.times; }
  Moment moment(double time) const override;
  bool prepare(LatencyState& state) const override;
  double cumulative_hazard(const LatencyState& state, const Moment& at) const override;
  void add_slopes(const LatencyState& state, const Moment& at,
                  const LatencySlope& slope) const override;
  std::vector<WeightedMoment> quadrature(double horizon) const override;
  std::array<std::vector<double>, 2> tabulate(const double* predictors,
                                              double follow_up) const override;
  Document save() const override;

 private:
  double cumulative_after(double steps_taken) const;
  Moment moment_below_node(double time, double cumulative, std::size_t node) const;
  void add_cell_rule(std::size_t node, double horizon, std::vector<WeightedMoment>& rule) const;

  Steps steps_;
};

}  // namespace plateau
