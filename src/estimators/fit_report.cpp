#include "estimators/fit_report.hpp"

#include <cmath>

#include "estimators/cure_fraction.hpp"
#include "model/coefficients.hpp"

namespace plateau {
namespace {

void add_number(Table& table, std::string name, double value,
                ColumnKind kind = ColumnKind::number) {
  Column column = number_column(std::move(name), {&value, 1});
  column.kind = kind;
  table.add(std::move(column));
}

Table statistics(const FitFindings& findings, const Model& model) {
  const Sample& sample = *findings.sample;
  const double deviance = -2 * findings.result.value;
  const auto parameters = static_cast<double>(model.coefficients.size());
  Table table;
  add_number(table, "n", static_cast<double>(sample.rows.size()));
  add_number(table, "events", static_cast<double>(sample.events));
  add_number(table, "dropped", static_cast<double>(sample.dropped));
  add_number(table, "weighted_n", sample.total_weight);
  add_number(table, "weighted_events", sample.event_weight);
  add_number(table, "parameters", parameters);
  add_number(table, "loglik", findings.result.value);
  add_number(table, "aic", deviance + 2 * parameters);
  add_number(table, "bic", deviance + parameters * std::log(sample.total_weight));
  add_number(table, "hqic", deviance + 2 * parameters * std::log(std::log(sample.total_weight)));
  add_number(table, "converged", findings.result.converged ? 1 : 0, ColumnKind::flag);
  add_number(table, "iterations", findings.result.iterations);
  const std::string_view optimum =
      model.uncertainty.has_flat_directions() ? "boundary" : "interior";
  table.add(text_column("optimum", {&optimum, 1}));
  add_number(table, "last_event", findings.risk->time.back());
  add_number(table, "follow_up", model.follow_up);
  return table;
}

void warn_of_flat_directions(const Model& model, Warnings& warnings) {
  if (!model.uncertainty.has_flat_directions()) return;
  std::vector<std::string> terms;
  for (const Coefficient& coefficient : list_coefficients(model)) {
    if (std::isnan(coefficient.standard_error)) {
      terms.push_back(concat(coefficient.term, " (", coefficient.part, ")"));
    }
  }
  warnings.push_back(
      {"not_identified",
       concat(
           "No finite estimate exists for ", join(terms, terms.size()),
           ": the likelihood keeps rising, or stays level, as the fit diverges. The values shown "
           "are where it stopped and have no standard error. A group in which nobody, or "
           "everybody, has the event does this, as does a curve with no plateau; merge or drop "
           "such terms.")});
}

}  // namespace

void report_fit(const FitFindings& findings, Job& job, Model& model) {
  FitReport& report = model.report;
  report.warnings = findings.sample->warnings;
  report.statistics = statistics(findings, model);
  if (!findings.result.converged) {
    report.warnings.push_back(
        {"not_converged",
         concat("The fit had not converged after ", findings.result.iterations,
                " steps, so do not rely on its estimates. Simplify the model, or raise option "
                "max_iterations.")});
  }
  warn_of_flat_directions(model, report.warnings);

  CureFraction cure =
      model.has_cure() ? overall_cure(model, *findings.design, job) : CureFraction{};
  if (model.uncertainty.has_flat_directions() && !findings.well_followed) {
    // The delta method would take the diverged patients' cure status as known.
    cure = {cure.estimate, kMissing, {}};
  }
  const std::size_t rows = model.has_cure() ? 1 : 0;
  const double plateau = findings.risk->survival.back();
  report.cure_fraction.add(number_column("estimate", {&cure.estimate, rows}));
  report.cure_fraction.add(number_column("se", {&cure.standard_error, rows}));
  report.cure_fraction.add(number_column("lower", {&cure.interval.lower, rows}));
  report.cure_fraction.add(number_column("upper", {&cure.interval.upper, rows}));
  report.cure_fraction.add(number_column("kaplan_meier", {&plateau, rows}));
  if (model.has_cure() && cure.estimate < 1e-6) {
    report.warnings.push_back({"no_cure",
                               "The cure fraction is at its boundary of 0 and has no interval. The "
                               "latency estimates are those of a model without cure."});
  }
}

}  // namespace plateau
