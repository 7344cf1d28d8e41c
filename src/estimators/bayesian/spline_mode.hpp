// The prior of the P-spline model, and the Laplace approximation to its posterior.
#pragma once

#include "estimators/bayesian/priors.hpp"
#include "estimators/bayesian/spline_likelihood.hpp"
#include "numerics/ascent.hpp"

namespace plateau {

/// The differences D theta of the spline's coefficients are normal with precision lambda, whose log
/// is normal. That leaves a polynomial free, so as many coefficients have wide normal priors.
class SplinePrior {
 public:
  SplinePrior(GaussianPrior regression, std::size_t first_spline, std::size_t differences);

  /// Adds the gradient in the coefficients, and in log lambda.
  double log_density(std::span<const double> coefficients, double log_lambda,
                     std::span<double> gradient, double& by_log_lambda) const;

  /// All but the penalty.
  const GaussianPrior& regression() const { return regression_; }

  /// P = D'D, among all the model's coefficients.
  const Matrix& penalty() const { return penalty_; }

  /// Adds `factor` times P theta to the gradient, and returns theta' P theta.
  double roughness(std::span<const double> coefficients, double factor,
                   std::span<double> gradient) const;

 private:
  GaussianPrior regression_;
  std::size_t first_spline_;
  std::vector<double> stencil_;  ///< a row of D
  Matrix penalty_;
};

/// The posterior mode of the coefficients at one lambda.
struct SplineMode {
  Ascent top;
  double log_lambda;
  double log_marginal;  ///< Laplace's approximation to the log posterior of log lambda
};

/// At the lambda for which that is highest. `start` has no effects, and a level hazard.
SplineMode best_spline_mode(const SplineLikelihood& likelihood, const SplinePrior& prior,
                            std::vector<double> start, const Metric& metric, Job& job);

}  // namespace plateau
