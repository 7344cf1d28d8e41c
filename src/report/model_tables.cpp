#include "report/model_tables.hpp"

#include <cmath>

#include "model/replicates.hpp"

namespace plateau {
namespace {

Table coefficients_table(const Model& model) {
  const std::vector<Coefficient> all = list_coefficients(model);
  const std::vector<Inference> inferences = infer(model, all);
  const auto as_ratio = [&](Column column, std::string name) {
    column.name = std::move(name);
    for (std::size_t j = 0; j < all.size(); ++j)
      column.numbers[j] = all[j].is_log ? std::exp(column.numbers[j]) : kMissing;
    return column;
  };
  const Column estimate = column_of("estimate", all, &Coefficient::estimate);
  const Column lower =
      column_of("lower", inferences, [](const Inference& i) { return i.interval.lower; });
  const Column upper =
      column_of("upper", inferences, [](const Inference& i) { return i.interval.upper; });
  Table table = terms_table(all);
  table.add_all({estimate, column_of("se", inferences, &Inference::standard_error), lower, upper,
                 column_of("p", inferences, &Inference::p),
                 column_of("scale", all, &Coefficient::scale), as_ratio(estimate, "ratio"),
                 as_ratio(lower, "ratio_lower"), as_ratio(upper, "ratio_upper")});
  Column fixed = column_of("fixed", all, [](const Coefficient& c) { return c.fixed ? 1.0 : 0.0; });
  fixed.kind = ColumnKind::flag;
  table.add(std::move(fixed));
  if (model.is_selected() && model.report.replicates.row_count() > 0)
    table.add(number_column("selected_share", selected_shares(model)));
  return table;
}

Table square_table(const Model& model, const Matrix& matrix) {
  const std::vector<Coefficient> all = list_coefficients(model);
  Table table = terms_table(all);
  table.add(column_of("scale", all, &Coefficient::scale));
  add_coefficient_columns(model.encoding, matrix, table);
  return table;
}

Table cholesky_table(const Model& model) {
  if (model.uncertainty.has_flat_directions()) {
    fail(Fault::fit,
         "There is no Cholesky factor, because some coefficients have no finite estimate: see the "
         "model's warnings.");
  }
  return square_table(model, cholesky_factor(coefficient_covariance(model)));
}

/// The latency for covariates and offsets of zero, and factors at their reference levels.
Table baseline_table(const Model& model) {
  std::vector<double> predictors;
  for (std::size_t p = model.latency_design(); p < model.encoding.designs.size(); ++p) {
    const std::size_t first = model.encoding.first_coefficient(p);
    const Design& design = model.encoding.designs[p];
    const bool has_intercept = !design.columns.empty() && design.columns[0].is_intercept();
    predictors.push_back((has_intercept ? model.coefficients[first] : 0) -
                         design.centre_shift(model.coefficients.data() + first));
  }
  std::vector<std::string> strata;
  std::vector<double> times;
  std::vector<double> log_hazards;
  for (const BaselineCurve& curve : model.latency->tabulate(predictors.data(), model.follow_up)) {
    times.insert(times.end(), curve.times.begin(), curve.times.end());
    std::ranges::copy(curve.log_cumulative_hazards, std::back_inserter(log_hazards));
    if (!curve.stratum.empty()) strata.resize(times.size(), curve.stratum);
  }
  Table table;
  if (!strata.empty()) table.add(text_column("stratum", strata));
  table.add(number_column("time", times));
  table.add(column_of("cumulative_hazard", log_hazards, [](double x) { return std::exp(x); }));
  table.add(number_column("log_cumulative_hazard", log_hazards));
  table.add(column_of("survival", log_hazards, [](double x) { return std::exp(-std::exp(x)); }));
  return table;
}

Table knots_table(const Latency& latency) {
  Table table;
  table.add(
      number_column("time", latency.is_stepped() ? std::span<const double>() : latency.breaks()));
  return table;
}

Table profile_table(const Model& model) {
  if (model.report.profile.row_count() == 0)
    fail(Fault::argument, "The model has no table profile. Fit it with option profile true.");
  return model.report.profile;
}

Table replicates_table(const Model& model) {
  if (model.report.replicates.row_count() == 0)
    fail(Fault::argument, "The model has no table replicates. Fit it with option bootstrap.");
  return model.report.replicates;
}

Table warnings_table(const Warnings& warnings) {
  Table table;
  table.add(column_of("code", warnings, &Warning::code));
  table.add(column_of("message", warnings, &Warning::message));
  return table;
}

/// A row per numeric input and per level of a factor.
Table inputs_table(const Encoding& encoding) {
  struct InputRow {
    std::string name;
    std::string level = {};
    double minimum = kMissing;
    double maximum = kMissing;
  };
  std::vector<InputRow> entries;
  for (const Input& input : encoding.inputs) {
    if (input.levels.empty()) entries.push_back({input.name, "", input.minimum, input.maximum});
    for (std::size_t level = 0; level < input.levels.size(); ++level) {
      entries.push_back({input.name, input.level_name(level)});
    }
  }
  Table table;
  table.add(column_of("name", entries, &InputRow::name));
  table.add(column_of("level", entries, &InputRow::level));
  table.add(column_of("minimum", entries, &InputRow::minimum));
  table.add(column_of("maximum", entries, &InputRow::maximum));
  return table;
}

}  // namespace

Table model_table(const Model& model, std::string_view name) {
  if (name == "statistics") return model.report.statistics;
  if (name == "coefficients") return coefficients_table(model);
  if (name == "cure_fraction") return model.report.cure_fraction;
  if (name == "warnings") return warnings_table(model.report.warnings);
  if (name == "covariance") return square_table(model, coefficient_covariance(model));
  if (name == "cholesky") return cholesky_table(model);
  if (name == "profile") return profile_table(model);
  if (name == "replicates") return replicates_table(model);
  if (name == "knots") return knots_table(*model.latency);
  if (name == "baseline") return baseline_table(model);
  if (name == "inputs") return inputs_table(model.encoding);
  std::vector<std::string> names(kModelTableNames.begin(), kModelTableNames.end());
  for (const auto& [own_name, table] : model.report.tables) {
    if (name == own_name) return table;
    names.push_back(own_name);
  }
  fail(Fault::argument, "A model has no table ", in_quotes(name), ". Its tables are ",
       join(names, names.size()), ".");
}

}  // namespace plateau
