#include "estimators/fit_report.hpp"

#include <cmath>

#include "model/coefficients.hpp"

namespace plateau {
namespace {

Table statistics(const FitFindings& findings, const Model& model) {
  const Sample& sample = *findings.sample;
  Table table;
  table.add_cell("n", static_cast<double>(sample.rows.size()));
  table.add_cell("events", static_cast<double>(sample.events));
  table.add_cell("dropped", static_cast<double>(sample.dropped));
  table.add_cell("weighted_n", sample.total_weight);
  table.add_cell("weighted_events", sample.event_weight);
  for (const char* name : {"parameters", "loglik", "aic", "bic", "hqic"})
    table.add_cell(name, findings.result.value);
  table.add_cell("converged", findings.result.converged ? 1 : 0, ColumnKind::flag);
  table.add_cell("iterations", findings.result.iterations);
  const std::string_view optimum =
      model.uncertainty.has_flat_directions() || findings.result.ran_off ? "boundary" : "interior";
  table.add_cell("optimum", optimum);
  table.add_cell("last_event", findings.last_event);
  table.add_cell("follow_up", model.follow_up);
  return table;
}

void warn_of_flat_directions(const Model& model, bool ran_off, Warnings& warnings) {
  if (!model.uncertainty.has_flat_directions() && !ran_off) return;
  std::vector<std::string> terms;
  for (const Coefficient& coefficient : list_coefficients(model)) {
    if (coefficient.diverged) {
      terms.push_back(concat(coefficient.term, " (", coefficient.part, ")"));
    }
  }
  warnings.push_back(
      {"not_identified",
       concat("No finite estimate exists for ",
              terms.empty() ? "a combination of the coefficients" : join(terms, terms.size()),
              ": the likelihood keeps rising, or stays level, as the fit diverges. The values "
              "shown are where it stopped and have no standard error. "
              "The usual causes are a group in which nobody or everybody has the event, a curve "
              "with no plateau, and a family with more parameters than the data can tell apart. "
              "Simplify the model.")});
}

}  // namespace

void count_parameters(double parameters, double log_likelihood, double patients, Model& model) {
  const double size = parse_number(model.setting(kSampleSize)).value_or(patients);
  Table& table = model.report.statistics;
  table.set_cell("parameters", parameters);
  table.set_cell("aic", 2 * parameters - 2 * log_likelihood);
  table.set_cell("bic", parameters * std::log(size) - 2 * log_likelihood);
  table.set_cell("hqic", 2 * parameters * std::log(std::log(size)) - 2 * log_likelihood);
}

void report_cure(const CureFraction& cure, Model& model) {
  Table& table = model.report.cure_fraction;
  table.set_cell("estimate", cure.estimate);
  table.set_cell("se", cure.standard_error);
  table.set_cell("lower", cure.interval.lower);
  table.set_cell("upper", cure.interval.upper);
}

void report_fit(const FitFindings& findings, Job& job, Model& model) {
  FitReport& report = model.report;
  report.warnings = findings.sample->warnings;
  std::ranges::copy(findings.warnings, std::back_inserter(report.warnings));
  report.statistics = statistics(findings, model);
  count_parameters(static_cast<double>(model.coefficients.size() - model.fixed.size()),
                   findings.result.value, findings.patients, model);
  if (!findings.result.converged) {
    report.warnings.push_back(
        {"not_converged",
         concat("The fit had not converged after ", findings.result.iterations,
                " steps, so do not rely on its estimates. Simplify the model, or raise option "
                "max_iterations.")});
  }
  warn_of_flat_directions(model, findings.result.ran_off, report.warnings);

  CureFraction cure{findings.cure_fraction, kMissing, {}};
  if (model.has_cure() && !model.surface)
    cure = overall_cure(model, *findings.design, findings.patient_weights, job);
  if (model.uncertainty.has_flat_directions() && !findings.well_followed) {
    // The delta method would take the diverged patients' cure status as known.
    cure = {cure.estimate, kMissing, {}};
  }
  if (cure.estimate < 1e-6) cure = {cure.estimate, kMissing, {}};
  const std::size_t rows = model.has_cure() ? 1 : 0;
  for (const char* name : {"estimate", "se", "lower", "upper", "kaplan_meier"})
    report.cure_fraction.add(number_column(name, {&findings.kaplan_meier, rows}));
  if (model.has_cure()) report_cure(cure, model);
  if (model.has_cure() && cure.estimate < 1e-6 && !model.is_fixed(0)) {
    report.warnings.push_back({"no_cure",
                               "The cure fraction is at its boundary of 0 and has no interval. The "
                               "latency estimates are those of a model without cure."});
  }
}

}  // namespace plateau
