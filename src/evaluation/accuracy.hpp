// How near the predicted chances of the event by a time come to what happened.
#pragma once

#include "evaluation/forecast.hpp"
#include "model/intervals.hpp"

namespace plateau {

/// Why the outcomes are not plain right-censored times of the model's event; empty if they are.
std::string_view why_not_followed_from_start(const Study& study);

/// Why nothing can be said at `time`; empty if something can. The functions below need it empty.
std::string_view why_not_observed(const Forecast& forecast, double time);

Estimate brier(Forecast& forecast, double time);

/// That of the Kaplan-Meier curve, which ignores the covariates.
Estimate null_brier(Forecast& forecast, double time);

/// That score peaks at a risk of a half, so its limits come from those of the risk.
Interval null_brier_limits(double estimate, double error, double z);

/// The mean of the Brier score from 0 to `time`.
Estimate integrated_brier(Forecast& forecast, double time);

/// The observed risk over the mean predicted risk.
Estimate observed_expected(Forecast& forecast, double time);

/// The slope of the outcome on the predicted risk: below 1 if predictions are too extreme.
Estimate calibration_slope(Forecast& forecast, double time);

}  // namespace plateau
