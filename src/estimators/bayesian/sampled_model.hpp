// From chains to a model: its estimates, ensemble, tables and criteria.
#pragma once

#include "estimators/bayesian/chains.hpp"

namespace plateau {

Model sampled_model(const Posterior& posterior, const ChainPlan& plan, Job& job);

}  // namespace plateau
