// Effects of each region on both predictors, with a bivariate conditional autoregressive prior.
#pragma once

#include "estimators/bayesian/posterior.hpp"
#include "estimators/bayesian/region_map.hpp"

namespace plateau {

/// `base` is the same model without them. Its sample's clusters are the regions.
std::unique_ptr<Posterior> spatial_posterior(std::unique_ptr<const SmoothPosterior> base,
                                             RegionMap map, Job& job);

}  // namespace plateau
