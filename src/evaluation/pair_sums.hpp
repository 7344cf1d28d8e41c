// A share of pairs of patients, summed case by case so that its influence comes with it.
#pragma once

#include "evaluation/forecast.hpp"

namespace plateau {

/// For one copy of each case: the weight of the pairs that it is in, and of those in the right
/// order.
struct PairSums {
  explicit PairSums(std::size_t cases) : agreeing(cases, 0.0), all(cases, 0.0) {}

  Estimate share(const Forecast& forecast) {
    const double pairs = dot(all, forecast.cases().weight);
    if (!(pairs > 0)) return Estimate::missing("No pair of patients can be compared.");
    const double value = dot(agreeing, forecast.cases().weight) / pairs;
    if (!forecast.intervals) return {value};
    for (std::size_t i = 0; i < all.size(); ++i)
      agreeing[i] = 2 * (agreeing[i] - value * all[i]) / pairs;
    return {value, std::move(agreeing)};
  }

  Buffer<double> agreeing;
  Buffer<double> all;
};

/// A case pairs with its row's other copies, but not with itself.
inline double own_share(double weight) { return std::min(1.0, weight); }

}  // namespace plateau
