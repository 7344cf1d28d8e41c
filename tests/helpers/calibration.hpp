// Simulation-based calibration (Talts and others, 2018). Truths are drawn from the prior, and data
// from the truths. If a sampler is right, each truth's rank among the draws is uniform.
//
// The priors are written out afresh here, from the manual. Data sets with too few events are drawn
// again, which is fair because it depends on the data alone.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace testing {

inline const std::vector<std::string> kCalibratedSamplers{
    "weibull_ph", "lognormal_nonmixture", "pspline", "monotone_spline", "aft_dirichlet", "spatial"};

/// For each unknown, its truth's rank in each replication, as a share of the draws.
using Ranks = std::map<std::string, std::vector<double>>;

Ranks calibrate(const std::string& sampler, std::size_t replications, std::size_t chain_length);

/// Of Pearson's test that the ranks fall evenly into so many bins.
double uniformity_p_value(const std::vector<double>& ranks, std::size_t bins);

}  // namespace testing
