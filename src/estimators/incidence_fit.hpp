// The incidence of a mixture alone, when each row's cumulative hazard if uncured is known.
#pragma once

#include "design/design_matrix.hpp"
#include "estimators/step_baseline/rows.hpp"
#include "numerics/newton.hpp"

namespace plateau {

/// As a cumulative hazard: the row is known to be cured.
inline constexpr double kCertainHazard = 500;

/// An event adds log p, and a censored row log(1 - p + p exp(-hazard)). With hazards of
/// kCertainHazard it is a plain binary regression.
class IncidenceFit final : private NewtonProblem {
 public:
  /// Uses predictor 0 of the design, which must outlive this, as must `event`.
  IncidenceFit(const DesignMatrix& design, Link link, std::span<const double> event,
               std::vector<double> start, Job& job);

  /// Climbs from where the last call ended. `hazards` are 0 for events.
  NewtonResult maximise(std::span<const double> hazards, Precision precision);

  const std::vector<double>& coefficients() const { return current_; }
  Covariance covariance(const NewtonResult& result) const {
    return metric_.covariance(system_.information, result.ran_off);
  }

 private:
  double try_step(double fraction) override;
  NewtonStep accept_and_plan() override;
  void finish() override { add_scaled(current_, 1, step_); }

  DesignMatrix design_;
  Link link_;
  std::span<const double> event_;
  std::span<const double> hazards_;
  Job* job_;
  Metric metric_;
  std::vector<double> current_;
  std::vector<double> trial_;
  std::vector<double> step_;
  NewtonSystem system_;
};

}  // namespace plateau
