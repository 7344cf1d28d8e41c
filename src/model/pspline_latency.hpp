// Proportional hazards on a P-spline log hazard. After the last knot the hazard stays level.
#pragma once

#include "model/model.hpp"
#include "model/spline_hazard.hpp"

namespace plateau {

/// The spline's unit of time is this share of its last knot, so the user's unit changes nothing.
inline constexpr double kSplineTimeUnit = 0.1;

/// The last coefficient. Holding it high ends the curve near 0, which identifies the cure fraction.
inline constexpr double kLastSplineCoefficient = 1;

inline constexpr std::size_t kFewestSplines = 5;

/// Each of the other coefficients is the intercept of a design, after the latency's own.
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
