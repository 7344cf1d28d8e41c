// Musta, Patilea and Van Keilegom's estimators. The incidence is the regression nearest to Beran's
// cure probabilities, so it owes nothing to the latency model, which is then fitted beside it.
#pragma once

#include "estimators/estimator.hpp"

namespace plateau {

/// Smooths over the incidence covariates or, for method two_step, over a first fit's predictor.
Model fit_presmoothed(const Table& data, OptionReader& options, Job& job, const Refit& refit);

}  // namespace plateau
