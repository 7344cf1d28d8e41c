// Proportional hazards on a P-spline log hazard. After the last knot the hazard stays level.
#pragma once

#include "model/model.hpp"
#include "model/spline_hazard.hpp"

namespace plateau {

inline constexpr std::size_t kFewestSplines = 5;

/// Each coefficient is the intercept of a design, after the latency's own. The hazard is per last
/// knot, so the user's unit of time changes none of them.
class PSplineLatency final : public Latency {
 public:
  /// Reads those coefficients from the model.
  PSplineLatency(const Model& model, double last_knot);
  static std::unique_ptr<const Latency> load(const Document& saved, const Model& model);

  bool is_stepped() const override { return false; }
  std::string_view coefficient_scale() const override { return "log hazard ratio"; }
  std::span<const double> breaks() const override { return knots_; }
  Moment moment(double time) const override;
  bool prepare(LatencyState& state) const override;
  double cumulative_hazard(const LatencyState& state, const Moment& at) const override {
    return at.baseline * state.derived[0];
  }
  double log_hazard(const LatencyState& state, const Moment& at) const override;
  void add_slopes(const LatencyState& state, const Moment& at,
                  const LatencySlope& slope) const override;
  Document save() const override;

 private:
  std::vector<double> coefficients_;
  std::vector<double> knots_;
  HazardGrid grid_{};
};

}  // namespace plateau
