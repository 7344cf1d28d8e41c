#include "model/replicates.hpp"

#include <numeric>
#include <set>

#include "design/outcomes.hpp"
#include "model/clustered_uncertainty.hpp"
#include "numerics/weighted_quantiles.hpp"
#include "table/column_values.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::string_view kAsker = "a table of replicates";
constexpr double kFewUnits = 30;

/// Replicates that diverged keep their place in the order, but would swamp a standard deviation.
Inference summarise(const Table& replicates, std::string_view name, double level) {
  const Column& status = replicates.at("status", kAsker);
  const Column& column = replicates.at(name, kAsker);
  std::vector<double> all;
  std::vector<double> settled;
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    if (column.is_missing(row)) continue;
    all.push_back(column.numbers[row]);
    if (status.cell_text(row) == "ok") settled.push_back(all.back());
  }
  if (all.size() < 2) return {};
  std::ranges::sort(all);
  const double mean = std::reduce(settled.begin(), settled.end()) / as_number(settled.size());
  for (double& value : settled) value -= mean;
  const auto beyond_zero = std::min(std::ranges::upper_bound(all, 0.0) - all.begin(),
                                    all.end() - std::ranges::lower_bound(all, 0.0));
  return {settled.size() < 2 ? kMissing
                             : std::sqrt(dot(settled, settled) / as_number(settled.size() - 1)),
          {percentile(all, (1 - level) / 2), percentile(all, (1 + level) / 2)},
          std::min(1.0, 2 * static_cast<double>(beyond_zero + 1) / as_number(all.size() + 1))};
}

Inference wider_of(const Inference& one, const Inference& other) {
  return {std::fmax(one.standard_error, other.standard_error),
          {std::fmin(one.interval.lower, other.interval.lower),
           std::fmax(one.interval.upper, other.interval.upper)},
          std::fmax(one.p, other.p)};
}

/// Each row's cells under the given headings. Text cells point into `texts`.
std::vector<std::vector<RowWriter::Cell>> cells_of(const Table& table,
                                                   std::span<const Heading> headings,
                                                   std::set<std::string>& texts) {
  std::vector<std::vector<RowWriter::Cell>> cells(table.row_count());
  for (std::size_t j = 0; j < headings.size() && !cells.empty(); ++j) {
    const Column& column = table.at(headings[j].name, kAsker);
    if (headings[j].kind == ColumnKind::text) {
      for (std::size_t row = 0; row < cells.size(); ++row)
        cells[row].emplace_back(*texts.insert(column.cell_text(row)).first);
      continue;
    }
    const ColumnNumbers numbers(column);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (j < 2 && std::isnan(numbers.values()[row]))
        column.fail_at(row, "a replicate needs its seed and its number.");
      cells[row].emplace_back(numbers.values()[row]);
    }
  }
  return cells;
}

/// Both tables' rows, each once, in order of seed and number.
Table merged(const Table& old, const Table& added, const Model& model) {
  std::vector<Heading> headings = replicate_headings(model);
  for (const Column& column : (old.row_count() > 0 ? old : added).columns()) {
    if (column.name.starts_with(kBaselineColumn)) headings.emplace_back(column.name.c_str());
  }
  if (added.columns().size() > headings.size()) {
    fail(Fault::data,
         "The replicates have columns that this model's would not. Merge those of one model and "
         "one scheme.");
  }
  std::set<std::string> texts;
  std::map<std::pair<double, double>, std::vector<RowWriter::Cell>> rows;
  for (const Table* table : {&old, &added}) {
    for (const auto& row : cells_of(*table, headings, texts))
      rows.try_emplace({std::get<double>(row[0]), std::get<double>(row[1])}, row);
  }
  RowWriter writer(headings);
  for (const auto& [key, cells] : rows) writer.add(cells);
  return writer.finish();
}

void check_origin(const Model& model) {
  const Table& table = model.report.replicates;
  const double expected = model_check(model);
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    if (!(std::abs(table.at("model_check", kAsker).numbers[row] - expected) <=
          1e-7 * (1 + std::abs(expected)))) {
      fail(Fault::data, "Replicate ", table.at("replicate", kAsker).numbers[row],
           " is of another fit. Merge only those that were drawn with this model.");
    }
    for (const char* name : {"cluster", "stratify", "units"}) {
      const Column& column = table.at(name, kAsker);
      if (column.cell_text(row) == column.cell_text(0)) continue;
      fail(Fault::data, "The replicates differ in ", name, ": ", in_quotes(column.cell_text(0)),
           " and ", in_quotes(column.cell_text(row)), ". Merge only those that were drawn alike.");
    }
  }
}

/// So that later analyses resample as these replicates did.
void record_scheme(FitReport& report) {
  report.settings[std::string(kStratify.name)] =
      report.replicates.at("stratify", kAsker).cell_text(0);
  const std::string cluster = report.replicates.at("cluster", kAsker).cell_text(0);
  const auto id = report.settings.find(kId.name);
  if (id == report.settings.end() || id->second != cluster)
    report.settings.try_emplace(std::string(kCluster.name), cluster);
  std::erase_if(report.settings, [](const auto& setting) { return setting.second.empty(); });
}

void report_counts(Model& model) {
  FitReport& report = model.report;
  const Column& status = report.replicates.at("status", kAsker);
  std::map<std::string, double> counts;
  for (std::size_t row = 0; row < status.size(); ++row) counts[status.cell_text(row)] += 1;
  const double all = as_number(status.size());
  const double usable = counts["ok"] + counts["diverged"];
  report.statistics.set_cell("bootstrap", all);
  report.statistics.set_cell("bootstrap_diverged", counts["diverged"]);
  report.statistics.set_cell("bootstrap_failed", all - usable);
  if (counts["ok"] < all) {
    report.warnings.push_back(
        {"bootstrap_losses",
         concat("Of ", all, " bootstrap replicates, ", counts["diverged"], " diverged, ",
                counts["lacks_level"], " lacked a level or a term, and ", counts["failed"],
                " failed. Those that diverged count towards the intervals but not the standard "
                "errors; the others count towards neither.")});
  }
  const double units = report.replicates.first_number("units");
  if (units < kFewUnits) {
    report.warnings.push_back(
        {"bootstrap_few_units",
         concat("The bootstrap had only ", units,
                " patients or clusters to draw from, so expect its intervals to be too narrow.")});
  }
  if ((usable + 1) * (1 - model.level()) < 2 - 1e-9) {
    report.warnings.push_back(
        {"bootstrap_too_small",
         concat(usable, " usable replicates are too few for intervals at level ", model.level(),
                ", which come out too narrow. Raise option bootstrap.")});
  }
}

}  // namespace

std::vector<Heading> replicate_headings(const Model& model) {
  std::vector<Heading> headings{"seed",        "replicate",      words("status"),
                                "model_check", words("cluster"), words("stratify"),
                                "units",       "dependent",      "cure_fraction"};
  for (const std::string& name : coefficient_names(model.encoding))
    headings.emplace_back(name.c_str());
  return headings;
}

double model_check(const Model& model) {
  double check = model.report.statistics.first_number("loglik");
  if (std::isnan(check)) check = model.report.statistics.first_number("held_out_loglik");
  if (std::isnan(check)) check = model.report.cure_fraction.first_number("estimate");
  if (std::isnan(check)) check = 0;
  for (std::size_t j = 0; j < model.coefficients.size(); ++j)
    check += as_number(j + 1) * model.coefficients[j];
  return check;
}

std::vector<Inference> infer(const Model& model, const std::vector<Coefficient>& coefficients) {
  const double z = two_sided_z(model.level());
  std::vector<Inference> all;
  for (const Coefficient& c : coefficients) {
    const double error = c.standard_error;
    if (const Table* posterior = model.posterior()) {
      const auto own = [&](std::string_view name) {
        return posterior->at(name, "a sampled model").numbers[all.size()];
      };
      all.push_back({error, {own("lower"), own("upper")}, own("p")});
      continue;
    }
    const Inference wald =
        c.is_positive && c.estimate > 0
            ? Inference{error, widen(Scale::log, c.estimate, z * error / c.estimate)}
            : Inference{error, widen(Scale::identity, c.estimate, z * error),
                        2 * normal_cdf(-std::abs(c.estimate / error))};
    if (model.report.replicates.row_count() == 0 || c.fixed || c.diverged || model.is_selected()) {
      all.push_back(wald);
      continue;
    }
    const Inference resampled =
        summarise(model.report.replicates, concat(c.part, ":", c.term), model.level());
    // No replicate can fill an empty cell, so under Firth's penalty they vary far too little.
    const bool is_penalised = model.report.statistics.find("penalised_loglik") != nullptr;
    all.push_back(is_penalised ? wider_of(wald, resampled) : resampled);
  }
  return all;
}

std::vector<double> selected_shares(const Model& model) {
  std::vector<double> shares;
  for (const std::string& name : coefficient_names(model.encoding)) {
    const Buffer<double>& values = model.report.replicates.at(name, kAsker).numbers;
    shares.push_back(static_cast<double>(
                         std::ranges::count_if(values, [](double x) { return std::abs(x) > 0; })) /
                     static_cast<double>(
                         std::ranges::count_if(values, [](double x) { return !std::isnan(x); })));
  }
  return shares;
}

Model with_replicates(Model model, const Table& replicates) {
  FitReport& report = model.report;
  if (model.posterior() != nullptr)
    fail(Fault::option,
         "Option bootstrap does not apply with method mcmc, whose intervals are the posterior's.");
  if (replicates.row_count() == 0) fail(Fault::data, "The table of replicates has no rows.");
  report.replicates = merged(report.replicates, replicates, model);
  check_origin(model);
  record_scheme(report);
  const bool dependent = report.replicates.first_number("dependent") != 0;
  std::erase_if(report.warnings, [&](const Warning& warning) {
    return warning.code.starts_with("bootstrap_") || warning.code == "needs_bootstrap" ||
           (dependent &&
            (warning.code == "fractional_weights" || warning.code == "repeated_subjects"));
  });
  report_counts(model);

  if (model.is_selected()) return model;

  const bool lacks_errors = model.uncertainty.coverage() != Coverage::everything;
  if (!std::isnan(report.cure_fraction.first_number("se")) || (lacks_errors && model.has_cure())) {
    const Inference cure = summarise(report.replicates, "cure_fraction", model.level());
    report.cure_fraction.set_cell("se", cure.standard_error);
    report.cure_fraction.set_cell("lower", cure.interval.lower);
    report.cure_fraction.set_cell("upper", cure.interval.upper);
  }
  const bool has_sandwich = report.statistics.find("clusters") != nullptr;
  const bool needs_them = lacks_errors || (dependent && !has_sandwich);
  if (needs_them && !take_uncertainty_from_replicates(model) && !lacks_errors) {
    report.warnings.push_back(
        {"bootstrap_not_in_predictions",
         "Intervals of predictions treat the rows as independent, because too few replicates had "
         "finite estimates. Raise option bootstrap, or simplify the model."});
  } else if (!model.has_intervals()) {
    report.warnings.push_back(
        {"bootstrap_not_in_predictions",
         "Predictions have no intervals. Those need at least 20 of the refitted models themselves, "
         "which a merged table does not hold. Fit with option bootstrap, such as 500."});
  }
  return model;
}

}  // namespace plateau
