// Each plot is drawn from the table of the analysis of the same name.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

using Drawing = std::string(const Table& table, Analysis& analysis);

Drawing draw_kaplan_meier, draw_cumulative_incidence, draw_fit, draw_diagonal, draw_hazards,
    draw_brier, draw_calibration, draw_roc, draw_predictions, draw_cox_snell;

/// In forest.cpp.
Drawing draw_forest;

/// In interpretation_plots.cpp.
Drawing draw_importance, draw_partial_dependence, draw_tree;

/// In posterior_plots.cpp.
Drawing draw_trace, draw_regions;

}  // namespace plateau
