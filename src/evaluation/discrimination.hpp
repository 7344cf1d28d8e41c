// How well predictions put pairs of patients in order. A tied pair scores a half. Under
// cross-validation only pairs within a fold count, since each fold has its own model.
#pragma once

#include "evaluation/forecast.hpp"

namespace plateau {

/// Gonen and Heller's index: the model's own chance that, of two uncured patients, the one at
/// higher risk has the event first. Pairs are weighted by their chances of being uncured.
Estimate k_index(Forecast& forecast, double time);

/// For the latent cure status, which each case's posterior chance of being uncured stands in for.
Estimate cure_auc(Forecast& forecast, double time);

/// The concordance of the latency, with pairs weighted by those posterior chances.
Estimate latency_concordance(Forecast& forecast, double time);

/// Harrell's concordance of everyone's risk by `time`, over the events up to then.
Estimate concordance(Forecast& forecast, double time);

/// Why the cure status has no ROC curve; empty if it has.
std::string_view why_no_cure_status(const Study& study);

}  // namespace plateau
