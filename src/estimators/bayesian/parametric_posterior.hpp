// The posterior of any parametric or spline family.
#pragma once

#include "estimators/bayesian/priors.hpp"
#include "estimators/engine.hpp"

namespace plateau {

/// The engine must be a parametric one.
std::unique_ptr<SmoothPosterior> parametric_posterior(std::unique_ptr<Engine> engine,
                                                      const PriorWishes& wishes, Job& job);

}  // namespace plateau
