// The report's sections on how well the model fits and predicts.
#include "evaluation/validation.hpp"
#include "report/plots.hpp"
#include "report/report_sections.hpp"

namespace plateau {
namespace {

constexpr double kSmallP = 0.05;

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

}  // namespace

void HtmlReport::fit() {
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

void HtmlReport::accuracy() {
  page_.heading("How well does it predict?");
  Table metrics = with_intervals(table("metrics"));
  const Column codes = metrics.at("metric", "the report");
  // The warnings already count these rows, and a report must not quote one.
  const Column notes = metrics.at("note", "the report");
  std::vector<std::string> remarks(notes.size());
  for (std::size_t row = 0; row < remarks.size(); ++row) {
    if (notes.cell_text(row) != analysis_->study().omissions()) remarks[row] = notes.cell_text(row);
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
    page_.table(
        shown(metrics,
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

}  // namespace plateau
