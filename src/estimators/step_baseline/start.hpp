// Starting values for a step-baseline fit.
#pragma once

#include "estimators/step_baseline/likelihood.hpp"

namespace plateau {

/// No covariate effects, `plateau` as the cure fraction, and a baseline that matches the part of
/// the Kaplan-Meier curve above it.
StepParameters start_from_kaplan_meier(const StepData& data, const Encoding& encoding,
                                       double plateau);

/// For large data: the fit to a thinned sample, which leaves only a few passes over all the rows.
/// Nothing if the data are too few for that, or if the thinned fit has no clear maximum.
std::optional<StepParameters> start_from_thinned_fit(const StepData& data,
                                                     std::span<const double> time,
                                                     const Encoding& encoding, const Metric& metric,
                                                     Job& job);

}  // namespace plateau
