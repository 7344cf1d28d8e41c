// Covariates' effects as papers give them: by term, with reference levels and an overall test.
#pragma once

#include "evaluation/analysis.hpp"
#include "model/intervals.hpp"
#include "table/row_writer.hpp"

namespace plateau {

struct Effect {
  std::string part;
  std::string variable;
  std::string level;    ///< empty if the term is one number
  std::string measure;  ///< "odds ratio", say; a coefficient where the scale has no ratio
  bool is_reference = false;
  double estimate = kMissing;
  Interval interval = {};
  double p = kMissing;
  double p_overall = kMissing;     ///< Wald's, for all of the term's coefficients in this part
  std::string_view obstacle = {};  ///< why there is no estimate
};

/// The leading columns of a table of effects, and one effect's cells in them.
std::vector<Heading> effect_headings();
std::vector<RowWriter::Cell> labels_and_figures(const Effect& effect);

std::vector<Effect> effects_of(const Model& model);

/// For each of the model's effects, that from a fit to the same rows with its term alone in each
/// part that has it. An interaction has none.
std::vector<Effect> univariable_effects(Analysis& analysis);

Table multivariable_figures(Analysis& analysis);

/// The same with, if there are data, the univariable effects beside them.
Table effects_figures(Analysis& analysis);

bool has_univariable_effects(const Analysis& analysis);

}  // namespace plateau
