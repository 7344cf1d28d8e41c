#include "report/analyses.hpp"

#include "estimators/bootstrap.hpp"
#include "evaluation/cohort.hpp"
#include "evaluation/covariate_test.hpp"
#include "evaluation/description.hpp"
#include "evaluation/diagnostics.hpp"
#include "evaluation/interpretation.hpp"
#include "evaluation/prediction_curves.hpp"
#include "evaluation/proportional_hazards.hpp"
#include "evaluation/screening.hpp"
#include "evaluation/trial_design.hpp"
#include "evaluation/validation.hpp"
#include "report/nomogram.hpp"
#include "report/paper_tables.hpp"
#include "report/plots.hpp"

namespace plateau {
namespace {

struct Entry {
  std::string_view name;
  Table (*table)(Analysis&);
  Drawing* draw = nullptr;
};

Table replicates(Analysis& analysis) {
  if (analysis.model().posterior() != nullptr)
    fail(Fault::option,
         "A bootstrap does not apply with method mcmc, whose intervals are the posterior's.");
  if (analysis.model().report.statistics.find("n") != nullptr && !analysis.is_fitted_data()) {
    fail(Fault::data,
         "These are not the rows, or not the weights, that the model was fitted to. A bootstrap "
         "needs those.");
  }
  return bootstrap_replicates(analysis.study(), analysis.data(), analysis.options, analysis.job);
}
Table replicate_rows(Analysis& analysis) {
  return bootstrap_rows(analysis.study(), analysis.data(), analysis.options, analysis.job);
}

Table own_table(const Analysis& analysis, std::string_view name, std::string_view option) {
  const auto& tables = analysis.model().report.tables;
  const auto found = tables.find(name);
  if (found == tables.end() || found->second.row_count() == 0)
    fail(Fault::option, "The model has no ", name, ". Fit it with option ", option, ".");
  return found->second;
}
Table tree_table(Analysis& analysis) { return own_table(analysis, "tree", "incidence_model tree"); }
Table trace_table(Analysis& analysis) { return own_table(analysis, "draws", "method mcmc"); }
Table regions_table(Analysis& analysis) { return own_table(analysis, "regions", "neighbours"); }

constexpr std::array kAnalyses{
    Entry{"kaplan_meier", kaplan_meier, draw_kaplan_meier},
    Entry{"cumulative_incidence", cumulative_incidence, draw_cumulative_incidence},
    Entry{"log_rank", log_rank_table},
    Entry{"follow_up", follow_up_table},
    Entry{"receus", receus},
    Entry{"covariate_test", covariate_test},
    Entry{"cohort", cohort_figures},
    Entry{"cohort_table", cohort_table},
    Entry{"screening", screening},
    Entry{"effects", effects_figures},
    Entry{"effects_table", effects_table},
    Entry{"forest", multivariable_figures, draw_forest},
    Entry{"bootstrap", replicates},
    Entry{"bootstrap_rows", replicate_rows},
    Entry{"metrics", evaluate},
    Entry{"brier", brier_curve, draw_brier},
    Entry{"calibration", calibration, draw_calibration},
    Entry{"roc", roc_curve, draw_roc},
    Entry{"predictions", prediction_histogram, draw_predictions},
    Entry{"fit", fitted_curves, draw_fit},
    Entry{"diagonal", fitted_curves, draw_diagonal},
    Entry{"hazards", fitted_hazards, draw_hazards},
    Entry{"residuals", residuals},
    Entry{"cox_snell", cox_snell_curve, draw_cox_snell},
    Entry{"proportional_hazards", proportional_hazards_test},
    Entry{"importance", importance, draw_importance},
    Entry{"partial_dependence", partial_dependence, draw_partial_dependence},
    Entry{"tree", tree_table, draw_tree},
    Entry{"trace", trace_table, draw_trace},
    Entry{"regions", regions_table, draw_regions},
    Entry{"nomogram", nomogram, draw_nomogram},
    Entry{"trial_design", trial_design}};

const Entry& find_entry(std::string_view name, bool is_plot) {
  std::vector<std::string> names;
  for (const Entry& entry : kAnalyses) {
    if (is_plot && entry.draw == nullptr) continue;
    if (equal_ignoring_case(entry.name, name)) return entry;
    names.emplace_back(entry.name);
  }
  fail(Fault::argument, "There is no ", is_plot ? "plot " : "analysis ", in_quotes(name),
       ". Did you mean ", nearest_name(name, names), "? There are ", join(names, names.size()),
       ".");
}

}  // namespace

Table analysis_table(std::string_view name, Analysis& analysis) {
  return find_entry(name, false).table(analysis);
}

std::string analysis_plot(std::string_view name, Analysis& analysis) {
  const Entry& entry = find_entry(name, true);
  return entry.draw(entry.table(analysis), analysis);
}

}  // namespace plateau
