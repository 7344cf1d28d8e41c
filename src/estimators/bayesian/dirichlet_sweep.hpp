// The Gibbs sampler of the Dirichlet-process model. The process is taken in its finite form
// (Ishwaran and Zarepour, 2002): K components, with weights from Dirichlet(concentration / K).
#pragma once

#include "estimators/bayesian/hazard_block.hpp"
#include "estimators/bayesian/priors.hpp"

namespace plateau {

inline constexpr std::size_t kMixtureSize = 30;

/// A component's mean is normal, as the log event times are, but no later than `latest`: one that
/// lay beyond follow-up could not be told from cure. Its variance is inverse gamma, with shape 2
/// and a mean of a quarter of theirs. The concentration is Gamma(2, rate 2).
struct DirichletModel {
  const PlainRows* plain;
  Isa isa;
  GaussianPrior prior;
  EventTimes events;
  double latest;
  std::vector<double> log_times;
  /// For an event at a shared time, the log of the ends of the span that it stands for, over that
  /// time. Taken as exact, such times would each draw a component of no width. 0 for other rows.
  std::vector<std::array<double, 2>> spans;
  Launch incidence;

  /// Each row's log time less its latency predictor.
  std::vector<double> residuals(std::span<const double> coefficients) const;
};

/// Its draws end with the error's mean and deviation, and then each component.
std::unique_ptr<Walker> dirichlet_walker(const DirichletModel& model, RandomStream& random);

}  // namespace plateau
