// The likelihood-ratio test of two nested fits.
#pragma once

#include <string>

#include "model/model.hpp"

namespace plateau {

/// "" if `smaller` is a special case of `larger`, fitted to the same rows; otherwise the reason.
std::string why_not_nested(const Model& smaller, const Model& larger);

/// One row: statistic, df, boundary and p. Where the smaller model lies on the edge of the larger,
/// as "nobody is cured" does, p comes from an equal mixture of chi-squares on df - 1 and df.
/// For two sampled models it is the pseudo Bayes factor instead.
Table likelihood_ratio_test(const Model& smaller, const Model& larger);

}  // namespace plateau
