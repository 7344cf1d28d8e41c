// The two estimators of an accelerated failure time mixture with errors of no given form.
#pragma once

#include "estimators/accelerated/residuals.hpp"
#include "estimators/incidence_fit.hpp"
#include "model/step_baseline.hpp"

namespace plateau {

struct AftEstimate {
  std::vector<double> incidence;
  std::vector<double> slopes;
  StepBaseline baseline = {};      ///< its times are residuals
  Covariance incidence_only = {};  ///< as if the slopes were known: it shows what diverged
  NewtonResult result = {};
};

/// Zhang and Peng's: the fixed point of Gehan's rank estimate, weighted by each row's chance of
/// being uncured, and the mixture fitted to its residuals.
AftEstimate estimate_by_ranks(const AftRows& rows, const StepForm& form, const Encoding& encoding,
                              int max_iterations);

/// The likelihood of the residuals, with their Kaplan-Meier curve, rescaled to end at 0, as the
/// survival of the errors, and its jumps smoothed by a normal kernel as their density.
class KernelLikelihood {
 public:
  KernelLikelihood(const AftRows& rows, Link link, std::vector<double> incidence);

  double bandwidth() const { return bandwidth_; }

  /// The densities' part of the log-likelihood. Sets each row's cumulative hazard, or 0 for an
  /// event.
  double log_densities(std::span<const double> slopes, Buffer<double>& hazards) const;

  /// It jumps wherever two residuals change places, so this is the best of several local searches.
  AftEstimate maximise(const std::vector<double>& start);

 private:
  double profile(std::span<const double> slopes);

  const AftRows* rows_;
  IncidenceFit incidence_;
  double bandwidth_;
  Buffer<double> hazards_;
};

}  // namespace plateau
