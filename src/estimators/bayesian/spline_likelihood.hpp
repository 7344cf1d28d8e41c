// The log-likelihood of a model with a P-spline latency. With cure, `evaluate` adds the term that
// identifies it: that some uncured patients with average covariates all had the event by the ending
// time. Without that, the cured could as well be uncured patients whose hazard has died away.
#pragma once

#include "estimators/bayesian/hazard_block.hpp"
#include "estimators/bayesian/posterior.hpp"
#include "model/pspline_latency.hpp"

namespace plateau {

struct SplineTimes {
  double ending;
  double last_knot;
};

class SplineLikelihood {
 public:
  SplineLikelihood(const PlainRows& plain, const SplineTimes& times, Job& job);

  /// The position of the first spline coefficient, and their number.
  std::size_t first_spline() const { return first_spline_; }
  std::size_t spline_count() const { return basis_.columns(); }

  /// Adds the gradient.
  double evaluate(std::span<const double> coefficients, const RowEffects& effects,
                  std::span<double> gradient) const;

  /// The same with the information, on the job's threads.
  double evaluate(std::span<const double> coefficients, NewtonSystem& system, Job& job) const;

  void row_values(std::span<const double> coefficients, const RowEffects& effects,
                  std::span<double> values) const;

 private:
  HazardGrid grid_at(std::span<const double> coefficients) const;
  double evaluate_block(std::span<const double> coefficients, const HazardGrid& grid,
                        const RowEffects& effects, Range rows, HazardBlock& block) const;

  /// Calls also(rows, block) after each block. Returns their log-likelihood, and adds its gradient
  /// and, if wanted, the part of the information that comes from the baseline's own bend.
  template <class Visit>
  double sum_rows(std::span<const double> coefficients, const HazardGrid& grid,
                  const RowEffects& effects, Range all, std::span<double> gradient,
                  Matrix* information, Visit also) const;

  /// The identifying term, as a function of H0 at the ending time.
  Taylor<double> ending(const HazardGrid& grid) const;
  double add_event_terms(std::span<const double> coefficients, std::span<double> gradient) const;
  void add_row_information(Range rows, const HazardBlock& block, const Matrix& baseline_slopes,
                           Matrix& information) const;

  const PlainRows* plain_;
  double last_knot_;
  Isa isa_;
  std::size_t first_spline_;
  std::vector<BinPlace> places_;
  BinPlace end_;
  BlockValues time_slopes_{};  ///< at each node
  Matrix basis_;               ///< a row for each node
  std::vector<const double*> basis_columns_;
  std::vector<double> event_sums_;  ///< of each basis function over the events
};

}  // namespace plateau
