// Starting values for a step-baseline fit.
#pragma once

#include "estimators/step_baseline/likelihood.hpp"

namespace plateau {

/// No covariate effects, `plateau` as the cure fraction, and a baseline that matches the part of the
/// Kaplan-Meier curve above it.
StepParameters start_from_kaplan_meier(const StepData& data, const Encoding& encoding, double plateau);

}  // namespace plateau
