// The log-likelihood of a model with a P-spline latency.
#pragma once

#include "estimators/bayesian/hazard_block.hpp"
#include "estimators/bayesian/posterior.hpp"
#include "model/pspline_latency.hpp"

namespace plateau {

class SplineLikelihood {
 public:
  SplineLikelihood(const PlainRows& plain, double last_knot, Job& job);

  /// The position of the first spline coefficient, and their number with the one that is held.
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
  std::vector<double> with_last(std::span<const double> coefficients) const;
  HazardGrid grid_at(std::span<const double> coefficients) const;
  double evaluate_block(std::span<const double> coefficients, const HazardGrid& grid,
                        const RowEffects& effects, Range rows, HazardBlock& block) const;

  /// Calls also(rows, block) after each block. Returns their log-likelihood, and adds its gradient
  /// and, if wanted, the part of the information that comes from the baseline's own bend.
  template <class Visit>
  double sum_rows(std::span<const double> coefficients, const HazardGrid& grid,
                  const RowEffects& effects, Range all, std::span<double> gradient,
                  Matrix* information, Visit also) const;

  double add_event_terms(std::span<const double> coefficients, std::span<double> gradient) const;
  void add_row_information(Range rows, const HazardBlock& block, const Matrix& baseline_slopes,
                           Matrix& information) const;

  const PlainRows* plain_;
  double last_knot_;
  Isa isa_;
  std::size_t first_spline_;
  std::vector<BinPlace> places_;
  Matrix basis_;  ///< a row for each node
  std::vector<const double*> basis_columns_;
  std::vector<double> event_sums_;  ///< of each basis function over the events
};

}  // namespace plateau
