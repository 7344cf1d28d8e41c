// The estimating equations of a marginal mixture. Each part has residuals e and scales s, and a
// cluster of n rows with correlation rho adds
//   sum(x e) - rho / (1 + (n - 1) rho) sum(x s) sum(e / s).
// With w the chance of being uncured given the outcome, the incidence has e = w - p and
// s^2 = p (1 - p). The latency has e = event - w H, and by default s^2 = p. A scale
// that depends on the outcome, as geecure2's w H does, biases the estimates.
#pragma once

#include "estimators/clustered/baselines.hpp"
#include "estimators/clustered/marginal.hpp"
#include "estimators/clusters.hpp"
#include "estimators/engine.hpp"

namespace plateau {

struct MarginalSetting {
  const Engine* engine;
  OrderedOutcomes rows;
  Clusters clusters;
  std::vector<double> copies;  ///< empty under independence
  Equations form;
};

/// At one point. Its unknowns are the two parts' coefficients, and then the baseline's figures.
class MarginalEquations {
 public:
  MarginalEquations(const MarginalSetting& setting, std::span<const double> coefficients,
                    MarginalBaseline& baseline, Job& job);

  /// Of the incidence, and of the latency.
  std::array<double, 2> correlations() const {
    return {parts_[0].correlation, parts_[1].correlation};
  }

  std::vector<double> newton_step() const;
  Matrix sandwich() const;

 private:
  /// Derivatives are in the incidence predictor, the latency predictor and the log baseline.
  struct Residual {
    double value = 0;
    double scale = 0;
    std::array<double, 3> slopes{};
    std::array<double, 3> log_scale_slopes{};

    double standardised() const { return scale > 0 ? value / scale : 0; }
  };
  struct Part {
    std::vector<Residual> residuals;
    double correlation = 0;
    std::vector<double> shares;  ///< by cluster: rho / (1 + (n - 1) rho)
    std::vector<double> sums;    ///< by cluster: of e / s
  };

  void find_residuals(std::span<const double> coefficients, const MarginalBaseline& baseline);
  void find_correlation(std::size_t index, const MarginalBaseline& baseline);
  void add_covariate(const Part& part, const double* column, double origin,
                     std::span<double> scores, std::array<Buffer<double>, 3>& slopes) const;
  void fill_equation(std::size_t index, const MarginalBaseline& baseline);

  const MarginalSetting* setting_;
  std::size_t latency_;  ///< its design
  std::size_t coefficient_count_;
  std::array<Part, 2> parts_;
  Matrix scores_;  ///< a row for each cluster, and a column for each equation
  Matrix slopes_;  ///< a column for each equation
};

}  // namespace plateau
