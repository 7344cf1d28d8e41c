// The log-likelihood of a parametric model, with its gradient and information in the coefficients.
#pragma once

#include "estimators/parametric/data.hpp"
#include "estimators/parametric/rows.hpp"
#include "numerics/curvature.hpp"

namespace plateau {

class ParametricLikelihood {
 public:
  ParametricLikelihood(const ParametricForm& form, const DesignMatrix& design,
                       const ParametricOutcomes& outcomes, Job& job);

  const ParametricForm& form() const { return form_; }
  const DesignMatrix& design() const { return *design_; }
  const ParametricOutcomes& outcomes() const { return *outcomes_; }
  Job& job() const { return *job_; }

  /// NaN if the value or its derivatives are not finite. See ParametricRows for `barrier`.
  double evaluate(std::span<const double> coefficients, double barrier, NewtonSystem& system) const;

  /// Whichever point has the higher likelihood.
  std::vector<double> higher(std::vector<double> one, std::vector<double> other) const;

  /// For each predictor and row: the derivative of the log-likelihood in that predictor.
  std::vector<Buffer<double>> row_scores(std::span<const double> coefficients) const;

  /// The sum over clusters of the outer product of each one's score. `cluster` numbers each row's.
  Matrix cluster_score_products(std::span<const double> coefficients,
                                std::span<const uint32_t> cluster, std::size_t cluster_count) const;

 private:
  struct Workspace;
  double evaluate_block(std::span<const double> coefficients, double barrier, Range rows,
                        Workspace& space) const;

  ParametricForm form_;
  const DesignMatrix* design_;
  const ParametricOutcomes* outcomes_;
  Job* job_;
  std::vector<double> guard_times_;
};

}  // namespace plateau
