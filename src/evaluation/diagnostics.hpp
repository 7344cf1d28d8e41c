// A model set beside what happened.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

/// Each group's Kaplan-Meier curve and the mean of its fitted curves.
Table fitted_curves(Analysis& analysis);

/// The same as average hazards over spans of time that hold about equal numbers of events.
Table fitted_hazards(Analysis& analysis);

/// A row for each row of the data.
Table residuals(Analysis& analysis);

/// The cumulative hazard of the Cox-Snell residuals, which is their identity if the model is right.
Table cox_snell_curve(Analysis& analysis);

}  // namespace plateau
