// Tables laid out for a paper, with their figures already written as text.
#pragma once

#include "evaluation/analysis.hpp"
#include "evaluation/effects.hpp"

namespace plateau {

/// A row for each characteristic and level; a column for the whole cohort and for each group.
Table cohort_table(Analysis& analysis);

/// Univariable and multivariable effects side by side, under a heading for each part.
Table effects_table(Analysis& analysis);

/// "Being uncured: odds ratio", say.
std::string part_heading(const Model& model, const Effect& effect);

/// Its estimate and interval, or why there are none.
std::string effect_text(const Effect& effect);

}  // namespace plateau
