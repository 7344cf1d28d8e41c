// Runs a posterior's chains side by side, and judges whether they have mixed.
#pragma once

#include "estimators/bayesian/criteria.hpp"
#include "estimators/bayesian/posterior.hpp"

namespace plateau {

struct ChainPlan {
  std::size_t chains;
  std::size_t warm_up;
  bool may_lengthen;
  std::size_t length;  ///< even
  double seed;

  explicit ChainPlan(OptionReader& options);
};

struct Chains {
  Draws draws;

  /// What users see of each: coefficients in their units, the extras, any cure fraction, and last
  /// the log-likelihood.
  std::vector<std::string> names;
  Draws shown;
  std::vector<Mixing> mixing;  ///< of each of those, and then of each region's effects

  PredictiveCriteria criteria;
  std::size_t thinning = 1;
  double steps = 0;        ///< of each chain, warm-up included
  double divergences = 0;  ///< among the steps behind the draws

  /// Why the draws cannot be trusted; empty if they can.
  std::string doubt() const;
};

Chains run_chains(const Posterior& posterior, const ChainPlan& plan, Job& job);

}  // namespace plateau
