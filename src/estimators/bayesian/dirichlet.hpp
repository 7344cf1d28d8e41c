// Accelerated failure time, with errors from a Dirichlet-process mixture of normals.
#pragma once

#include "estimators/bayesian/priors.hpp"
#include "estimators/plain_rows.hpp"

namespace plateau {

std::unique_ptr<Posterior> dirichlet_posterior(std::unique_ptr<const PlainRows> plain,
                                               const PriorWishes& wishes, Job& job);

}  // namespace plateau
