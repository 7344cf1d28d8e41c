// The log-likelihood of a parametric model, with its gradient and information in the coefficients.
#pragma once

#include "estimators/parametric/data.hpp"
#include "estimators/parametric/rows.hpp"
#include "numerics/curvature.hpp"

namespace plateau {

/// One block. Indexed as the row kernel's variables are, where 0 is the incidence even in a model
/// without it.
struct RowWorkspace {
  enum class Order { first, second };  ///< of the derivatives wanted

  explicit RowWorkspace(const ParametricForm& form, Order order = Order::second)
      : first_variable(form.has_cure() ? 0 : 1),
        predictors(form.distribution->parameter_count() + 1),
        score(predictors.size()),
        information(order == Order::first ? 0 : pair_index(predictors.size(), 0)) {}

  std::size_t first_variable;
  Buffer<BlockValues> predictors;
  Buffer<BlockValues> score;
  Buffer<BlockValues> information;
  BlockValues values{};  ///< each row's log-likelihood, not weighted
};

/// A barrier so faint that it only makes a point beyond the bounds illegal.
inline constexpr double kWallBarrier = 1e-12;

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

  void set_predictors(std::span<const double> coefficients, Range rows, RowWorkspace& space) const;

  /// At the workspace's predictors. Returns the block's log-likelihood.
  double evaluate_rows(Range rows, double barrier, RowWorkspace& space) const;

 private:
  ParametricForm form_;
  const DesignMatrix* design_;
  const ParametricOutcomes* outcomes_;
  Job* job_;
  std::vector<double> guard_times_;
  bool shares_spline_ = false;
};

}  // namespace plateau
