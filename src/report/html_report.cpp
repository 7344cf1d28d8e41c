#include "report/html_report.hpp"

#include "estimators/bootstrap.hpp"
#include "estimators/estimator.hpp"
#include "estimators/fit.hpp"
#include "evaluation/cohort.hpp"
#include "evaluation/description.hpp"
#include "evaluation/interpretation.hpp"
#include "evaluation/validation.hpp"
#include "model/replicates.hpp"
#include "report/analyses.hpp"
#include "report/page.hpp"
#include "report/plots.hpp"
#include "report/summary.hpp"
#include "report/wording.hpp"
#include "resampling/resampler.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostDefaultGroups = 4;
constexpr double kSmallP = 0.05;
constexpr std::size_t kMostDependencePlots = 4;

/// Some of a table's columns, under headings for people. A column of empty notes is left out.
Table shown(const Table& table,
            std::initializer_list<std::pair<std::string_view, std::string_view>> columns) {
  Table result;
  for (const auto& [name, heading] : columns) {
    Column column = table.at(name, "the report");
    if (column.is_text() && column.labels.empty()) continue;
    if (name == "p" || name.ends_with("_p") || name.starts_with("p_"))
      column = column_of("", column.numbers, p_text);
    if (column.kind == ColumnKind::flag)
      column = column_of("", column.numbers, [](double flag) {
        return std::string(flag == 0 ? "No" : flag == 1 ? "Yes" : "");
      });
    column.name = heading;
    result.add(std::move(column));
  }
  return result;
}

/// With one more column, "interval": each row's estimate and limits as text.
Table with_intervals(Table table) {
  std::vector<std::string> texts;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const auto figure = [&](std::string_view name) {
      return table.at(name, "the report").numbers[row];
    };
    texts.push_back(with_interval(figure("estimate"), {figure("lower"), figure("upper")}));
  }
  table.add(text_column("interval", texts));
  return table;
}

std::string metric_name(const std::string& metric) {
  const std::map<std::string, std::string> names{
      {"brier", "Brier score"},
      {"null_brier", "Brier score without covariates"},
      {"integrated_brier", "Mean Brier score up to the time"},
      {"observed_expected", "Observed over expected risk"},
      {"calibration_slope", "Calibration slope"},
      {"concordance", "Concordance, everyone"},
      {"auc", "AUC for cure status"},
      {"k_index", "K-index, the uncured"},
      {"c_index", "Concordance, the uncured"}};
  return names.contains(metric) ? names.at(metric) : metric;
}

/// The first covariate that splits the patients into a few groups, such as the arm of a trial.
std::string default_grouping(const Model& model, const Table& data) {
  for (const Input& input : model.encoding.inputs) {
    const Column* column = data.find(input.name);
    if (column == nullptr) continue;
    const bool is_flag = !column->is_text() && std::ranges::all_of(column->numbers, [](double x) {
      return x == 0 || x == 1 || std::isnan(x);
    });
    if (input.levels.empty() ? is_flag : input.levels.size() <= kMostDefaultGroups)
      return input.name;
  }
  return "";
}

class Report {
 public:
  explicit Report(Analysis& analysis) : analysis_(&analysis) {}

  std::string write() {
    constexpr std::array kSections{&Report::summary, &Report::patients, &Report::follow_up,
                                   &Report::learnt,  &Report::sampled,  &Report::effects,
                                   &Report::fit,     &Report::accuracy, &Report::nomogram};
    for (const Warning& warning : analysis_->model().report.warnings)
      warnings_.push_back(warning.message);
    for (std::size_t k = 0; k < kSections.size(); ++k) {
      const Job::Part part(analysis_->job, k, kSections.size());
      (this->*kSections[k])();
    }
    Page whole;
    whole.heading("Warnings");
    for (const std::string& warning : warnings_) whole.warning(warning);
    if (warnings_.empty())
      whole.paragraph("Neither the fit nor the checks below raised a warning.");
    whole.append(page_);
    return whole.finish(analysis_->options.text(kTitle));
  }

 private:
  /// A piece that does not suit this model says why, and the rest go on.
  template <class Piece>
  void attempt(Piece piece) {
    try {
      piece();
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled) throw;
      page_.paragraph(concat("Not shown. ", error.what()));
    }
  }
  Table table(std::string_view name) { return analysis_table(name, *analysis_); }
  void figure(std::string_view name, std::string_view caption) {
    attempt([&] { page_.figure(analysis_plot(name, *analysis_), caption); });
  }
  std::string coverage() const {
    return concat("(", percent(analysis_->options.number(kLevel)), " CI)");
  }

  void summary() {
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
  std::string terms_of(const Option& formula) const {
    const std::string_view text = analysis_->model().setting(formula);
    return text == "1" ? "no covariate" : std::string(text == "." ? "every other column" : text);
  }

  void patients() {
    page_.heading("Patients");
    if (!analysis_->cases().unit.empty() &&
        (analysis_->cases().subject.empty() || analysis_->options.has(kCluster)))
      page_.paragraph(
          "The curves and tests of this section, and of those on follow-up and fit, take the rows "
          "as independent.");
    attempt([&] {
      const Table cohort = table("cohort_table");
      if (cohort.row_count() > 0) page_.table(cohort, 2);
    });
    attempt([&] {
      page_.figure(draw_kaplan_meier(kaplan_meier_at(*analysis_, {}), *analysis_),
                   "The share still free of the event. A long level tail suggests that some "
                   "patients are cured.");
      page_.table(shown(with_intervals(kaplan_meier_at(*analysis_, analysis_->times())),
                        {{"group", "Group"},
                         {"time", "Time"},
                         {"at_risk", "At risk"},
                         {"interval", "Event-free " + coverage()},
                         {"note", "Note"}}));
      if (analysis_->groups().size() > 1)
        page_.paragraph(concat("Log-rank test of a difference between the groups: p ",
                               relation(table("log_rank").first_number("p")), "."));
    });
  }
  static std::string relation(double p) {
    const std::string text = p_text(p);
    if (text.empty()) return "is undefined";
    return is_digit(text[0]) ? "= " + text : concat(text[0], " ", text.substr(1));
  }

  void follow_up() {
    page_.heading("Is follow-up long enough for a cure model?");
    if (analysis_->study().is_relative()) {
      page_.paragraph(
          "These checks look for a level tail in observed survival, which a cohort that also dies "
          "of other causes does not have. They are left out.");
      return;
    }
    attempt([&] {
      page_.table(shown(table("follow_up"), {{"group", "Group"},
                                             {"n", "Patients"},
                                             {"events", "Events"},
                                             {"median_follow_up", "Median follow-up"},
                                             {"last_event", "Last event"},
                                             {"on_plateau", "Followed beyond it"},
                                             {"plateau", "Plateau"},
                                             {"maller_zhou_p", "Maller-Zhou p"}}));
      page_.paragraph(
          "A Maller-Zhou p below 0.05 is evidence that follow-up is long enough. One late event "
          "can undo it, so read it beside the curve.");
    });
    attempt([&] {
      const Table checks = table("receus");
      page_.table(shown(checks, {{"group", "Group"},
                                 {"latency_model", "Best family"},
                                 {"p_no_cure", "p for no cure"},
                                 {"cure", "Cure fraction"},
                                 {"ratio", "Ratio"},
                                 {"supported", "Supported"},
                                 {"note", "Why not"}}));
      page_.paragraph(
          "RECeUS supports a cure model if one fits best, with a cure fraction above 0.025, and "
          "the survival of the uncured at the end of follow-up is under 0.05 of everyone's.");
      const Buffer<double>& supported = checks.at("supported", "the report").numbers;
      if (const auto doubts = std::ranges::count(supported, 0.0);
          doubts > 0 && analysis_->model().has_cure()) {
        warnings_.push_back(concat(
            "The RECeUS check does not support a cure model",
            supported.size() > 1 ? concat(" in ", doubts, " of the ", supported.size(), " groups")
                                 : "",
            ". See the section on follow-up."));
      }
    });
  }

  void learnt() {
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

  void sampled() {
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

  static std::string_view about_intervals(const Model& model) {
    if (model.is_selected())
      return "Only the selected terms are shown. They are shrunk, and have no intervals.";
    if (model.report.replicates.row_count() > 0)
      return model.setting(kPenalty) == "firth" ? "Intervals span both Wald's and the bootstrap's."
                                                : "Intervals are bootstrap percentiles.";
    if (model.is_bayesian()) return "Intervals are credible intervals.";
    return model.has_intervals() ? "Intervals are Wald's." : "Intervals need option bootstrap.";
  }

  void effects() {
    if (analysis_->model().encoding.inputs.empty() || analysis_->model().coefficients.empty())
      return;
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

  void fit() {
    page_.heading("Does the model fit?");
    attempt([&] {
      const Table curves = table("fit");
      page_.figure(draw_fit(curves, *analysis_),
                   "The model's curve, averaged over each group, should follow the observed one.");
      page_.figure(draw_diagonal(curves, *analysis_),
                   "The same values against each other. They should lie along the diagonal.");
      figure(
          "hazards",
          "The rate of events, averaged over spans of time that hold about equal numbers of them.");
      figure("cox_snell",
             "If the model is right, the curve follows the diagonal. Its far end rests on few "
             "patients.");
    });
    attempt([&] {
      const Table tests = table("proportional_hazards");
      page_.table(shown(tests, {{"term", "Term"},
                                {"statistic", "Chi-squared"},
                                {"df", "Degrees of freedom"},
                                {"p", "p"}}));
      page_.paragraph(
          "Tests of proportional hazards among the uncured. A small p means that a term's hazard "
          "ratio changes over time.");
      const double p = tests.at("p", "the report").numbers.back();
      if (p < kSmallP && analysis_->model().latency->coefficient_scale() == "log hazard ratio") {
        warnings_.push_back(concat("Hazard ratios seem to change over time (p ", relation(p),
                                   "), so each one shown is an average. See the section on fit."));
      }
    });
  }

  void accuracy() {
    page_.heading("How well does it predict?");
    Table metrics = with_intervals(table("metrics"));
    const Column codes = metrics.at("metric", "the report");
    // The warnings already count these rows, and a report must not quote one.
    const Column notes = metrics.at("note", "the report");
    std::vector<std::string> remarks(notes.size());
    for (std::size_t row = 0; row < remarks.size(); ++row) {
      if (notes.cell_text(row) != analysis_->study().omissions())
        remarks[row] = notes.cell_text(row);
    }
    metrics.add(text_column("remark", remarks));
    metrics.add(column_of("name", codes.codes, [&](int32_t code) {
      return metric_name(codes.labels[static_cast<std::size_t>(code)]);
    }));
    const std::string estimate = "Estimate " + coverage();
    if (const Column* validation = metrics.find("validation")) {
      page_.paragraph(
          validation->label(0) == "bootstrap"
              ? "Estimates are corrected for optimism by the bootstrap. The plots are not."
              : "Estimates are cross-validated. The plots are not.");
      page_.table(shown(metrics, {{"name", "Measure"},
                                  {"time", "Time"},
                                  {"interval", estimate},
                                  {"apparent", "Uncorrected"},
                                  {"resamples", "Resamples"},
                                  {"remark", "Note"}}));
    } else {
      page_.paragraph(
          "If the model was fitted to these rows, the figures flatter it. Option bootstrap or "
          "folds corrects for that.");
      page_.table(shown(
          metrics,
          {{"name", "Measure"}, {"time", "Time"}, {"interval", estimate}, {"remark", "Note"}}));
    }
    page_.paragraph(
        "A lower Brier score is better. The ratio of observed to expected risk and the calibration "
        "slope should be near 1. "
        "Concordance, the AUC and the K-index run from 0.5, for guessing, to 1.");
    attempt([&] {
      page_.figure(draw_brier(unvalidated_brier_curve(*analysis_), *analysis_),
                   "The gap between the curves is what the covariates add.");
    });
    figure("calibration",
           "Patients are grouped by their prediction. The groups should lie along the diagonal.");
    if (analysis_->model().has_cure())
      figure("roc",
             "Nobody's cure is seen, so each censored patient counts as cured in proportion to the "
             "model's belief.");
    figure("predictions", "A wider spread means that the covariates tell patients further apart.");
  }

  void nomogram() {
    if (analysis_->model().is_learnt()) return;
    page_.heading("Nomogram");
    figure("nomogram",
           "The chance of being event-free at a time is the chance of cure, plus the chance of not "
           "being cured times that of being event-free if uncured.");
  }

  Analysis* analysis_;
  Page page_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::string html_report(std::shared_ptr<const Model> model, const Table& data,
                        const Options& options) {
  Options chosen = options;
  if (!chosen.values.contains(kBy.name)) chosen.set(kBy, default_grouping(*model, data));
  Analysis analysis("a report", std::move(model), &data, chosen);
  analysis
      .groups();  // so that a fault in the data or in these options fails the call, not a section
  if (analysis.options.is_set(kVariables)) describe_cohort(analysis);
  if (analysis.options.number(kBootstrap) > 0 && analysis.model().posterior() == nullptr &&
      analysis.model().report.replicates.row_count() == 0 && analysis.is_fitted_data()) {
    const Job::Part part(analysis.job, 0, 8);
    analysis.replace_model(bootstrapped(analysis.study(), data, analysis.options, analysis.job));
  }
  std::string html = Report(analysis).write();
  analysis.finish();
  return html;
}

}  // namespace plateau
