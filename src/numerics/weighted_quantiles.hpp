// Sample quantiles in which a weight of k counts as k copies.
#pragma once

#include <span>
#include <vector>

namespace plateau {

struct WeightedValue {
  double value;
  double weight;
};

/// With whole weights these are R's default (type 7) quantiles of the repeated values. Weights that
/// average below 1 are first scaled to average 1. `sample` must not be empty.
std::vector<double> weighted_quantiles(std::vector<WeightedValue> sample,
                                       std::span<const double> probabilities);

/// The order statistic at rank (count + 1) share, between neighbours if need be.
double percentile(std::span<const double> sorted, double share);

}  // namespace plateau
