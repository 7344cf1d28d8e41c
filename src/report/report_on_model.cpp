// The report's sections on what the model says.
#include "estimators/estimator.hpp"
#include "estimators/fit.hpp"
#include "evaluation/interpretation.hpp"
#include "report/plots.hpp"
#include "report/report_sections.hpp"
#include "report/summary.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostDependencePlots = 4;

std::string_view about_intervals(const Model& model) {
  if (model.is_selected())
    return "Only the selected terms are shown. They are shrunk, and have no intervals.";
  if (model.report.replicates.row_count() > 0)
    return model.setting(kPenalty) == "firth" ? "Intervals span both Wald's and the bootstrap's."
                                              : "Intervals are bootstrap percentiles.";
  if (model.is_bayesian()) return "Intervals are credible intervals.";
  return model.has_intervals() ? "Intervals are Wald's." : "Intervals need option bootstrap.";
}

}  // namespace

void HtmlReport::summary() {
  const Model& model = analysis_->model();
  const Cases& cases = analysis_->cases();
  page_.heading("Summary");
  for (const std::string& sentence : summary_sentences(model)) page_.paragraph(sentence);
  const char* verb = model.is_selected() ? "had these candidates: " : "depends on: ";
  if (model.has_cure())
    page_.paragraph(concat("The chance of being uncured ", verb, terms_of(kIncidence), "."));
  page_.paragraph(concat("The timing of the event ", verb, terms_of(kLatency), "."));
  if (model.report.statistics.find("n") != nullptr && !analysis_->is_fitted_data()) {
    warnings_.push_back(
        concat("These data, with ", cases.size(),
               " usable rows, are not those that the model was fitted to. The summary, the "
               "multivariable effects and "
               "the nomogram are the model's own; everything else comes from these data."));
    if (cases.dropped > 0)
      warnings_.push_back(concat(
          cases.dropped,
          " rows were left out for a missing value or a level that the model does not know."));
  }
}

std::string HtmlReport::terms_of(const Option& formula) const {
  const std::string_view text = analysis_->model().setting(formula);
  return text == "1" ? "no covariate" : std::string(text == "." ? "every other column" : text);
}

void HtmlReport::learnt() {
  const Model& model = analysis_->model();
  if (!model.is_learnt()) return;
  page_.heading("What was learnt");
  if (model.report.tables.contains("tree"))
    figure("tree", "Follow the conditions that hold, down to a line in bold.");
  attempt([&] {
    const Table ranks = table("importance");
    page_.figure(draw_importance(ranks, *analysis_),
                 "How far the chance of cure, and the survival of the uncured, move when one "
                 "covariate is shuffled among the patients.");
    for (std::size_t row = 0; row < std::min(ranks.row_count(), kMostDependencePlots); ++row) {
      if (!(ranks.at("whether", "the report").numbers[row] > 0.01)) break;
      const std::size_t input =
          find_input(model, ranks.at("variable", "the report").cell_text(row));
      page_.figure(draw_partial_dependence(dependence_on({&input, 1}, *analysis_), *analysis_),
                   "The mean chance of cure, were everyone given this value. It shows "
                   "association, not cause.");
    }
  });
}

void HtmlReport::sampled() {
  const Model& model = analysis_->model();
  if (model.posterior() == nullptr) return;
  page_.heading("Have the chains mixed?");
  page_.table(shown(*model.posterior(), {{"parameter", "Unknown"},
                                         {"estimate", "Mean"},
                                         {"se", "Deviation"},
                                         {"r_hat", "R-hat"},
                                         {"ess_bulk", "Effective size"},
                                         {"ess_tail", "In the tails"}}));
  figure("trace", "Each colour is a chain. They should overlap, with no drift.");
  if (!model.report.tables.contains("regions")) return;
  page_.heading("Regions");
  figure("regions", "A region's cure rate is the one that all the patients would have there.");
}

void HtmlReport::effects() {
  if (analysis_->model().encoding.inputs.empty() || analysis_->model().coefficients.empty()) return;
  page_.heading("Effects of the covariates");
  const Model& model = analysis_->model();
  const char* incidence =
      model.link == Link::logit ? "An odds ratio above 1" : "An incidence coefficient above 0";
  const std::string_view scale = model.latency->coefficient_scale();
  const std::string latency =
      concat("In the latency, ",
             scale.ends_with(" ratio") ? concat("a", scale[4] == 'o' ? "n" : "", scale.substr(3))
                                       : "a ratio",
             model.latency->more_is_later() ? " below 1" : " above 1");
  page_.paragraph(
      concat(model.has_cure() && !model.is_learnt()
                 ? concat(incidence, " means that cure is less likely. ")
                 : "",
             latency, " means that the event comes sooner. ",
             model.report.tables.empty()
                 ? "Univariable figures have that variable alone in the model, on the same rows. "
                 : "",
             about_intervals(model)));
  attempt([&] { page_.table(table("effects_table"), 2); });
  figure("forest",
         "The multivariable effects. A line that crosses the dashed one is compatible with no "
         "effect.");
}

void HtmlReport::nomogram() {
  if (analysis_->model().is_learnt()) return;
  page_.heading("Nomogram");
  figure("nomogram",
         "The chance of being event-free at a time is the chance of cure, plus the chance of not "
         "being cured times that of being event-free if uncured.");
}

}  // namespace plateau
