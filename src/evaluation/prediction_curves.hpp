// The curves behind the metrics: calibration, ROC and the spread of the predictions.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

/// Observed against predicted risk, in groups of about equal size, at each time.
Table calibration(Analysis& analysis);

/// The ROC curve for being uncured.
Table roc_curve(Analysis& analysis);

/// A histogram of the chance of cure or, for a model without cure, of survival at the last time.
Table prediction_histogram(Analysis& analysis);

}  // namespace plateau
