// Profile-likelihood intervals.
#pragma once

#include "estimators/parametric/climb.hpp"
#include "model/intervals.hpp"

namespace plateau {

/// For each of `coefficients`, the values at which the best log-likelihood has fallen by z^2 / 2.
/// A limit is infinite if it never falls that far, and NaN for a fixed coefficient.
std::vector<Interval> profile_intervals(const Climber& climber,
                                        const ParametricLikelihood& likelihood,
                                        const Summit& summit, const CoefficientValues& fixed,
                                        const std::vector<Coefficient>& coefficients, double z);

/// The intervals by term, and that of the cure fraction if the incidence has no covariates.
Table profile_table(const Model& model, const std::vector<Coefficient>& coefficients,
                    const std::vector<Interval>& intervals);

}  // namespace plateau
