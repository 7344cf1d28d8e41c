#include "design/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "design/learning.hpp"

namespace plateau {
namespace {

std::vector<std::string> other_columns(const Table& table, const Outcomes& outcomes) {
  std::vector<std::string> names;
  for (const Column& column : table.columns()) {
    if (std::ranges::count(outcomes.columns, &column) == 0) names.push_back(column.name);
  }
  return names;
}

std::size_t count_gaps(const Column& column) {
  return static_cast<std::size_t>(
      column.is_text()
          ? std::ranges::count(column.codes, kMissingCode)
          : std::ranges::count_if(column.numbers, [](double x) { return std::isnan(x); }));
}

void keep_complete_rows(std::vector<const Column*> columns, Sample& sample, Job& job) {
  std::ranges::sort(columns);  // into table order
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  const std::size_t row_count = columns[0]->size();
  std::vector<std::size_t> gaps(columns.size());
  job.for_each_of(columns.size(), row_count,
                  [&](std::size_t j) { gaps[j] = count_gaps(*columns[j]); });

  sample.rows.resize(row_count);
  std::iota(sample.rows.begin(), sample.rows.end(), 0U);
  std::vector<std::string> causes;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (gaps[j] == 0) continue;
    std::erase_if(sample.rows, [&](uint32_t row) { return columns[j]->is_missing(row); });
    causes.push_back(concat(gaps[j], " in ", in_quotes(columns[j]->name)));
  }
  if (row_count == 0) fail(Fault::data, "The table has no rows.");
  if (sample.rows.empty()) {
    fail(Fault::data, "Every row has a missing value (", join(causes),
         "). Fill the gaps, or leave those columns out of the model.");
  }
  sample.dropped = row_count - sample.rows.size();
  if (sample.dropped > 0) {
    sample.warnings.push_back(
        {"rows_dropped", concat(sample.dropped, " of ", row_count,
                                " rows were left out for missing values: ", join(causes), ".")});
  }
}

void count_events(const OutcomeSpec& spec, Sample& sample) {
  const Outcomes& outcomes = sample.outcomes;
  if (outcomes.weight) {
    std::erase_if(sample.rows, [&](uint32_t row) { return outcomes.weight_of(row) == 0; });
  }
  double events = 0;
  double total_weight = 0;
  double event_weight = 0;
  for (const uint32_t row : sample.rows) {
    const double weight = outcomes.weight_of(row);
    events += outcomes.event[row];
    total_weight += weight;
    event_weight += weight * outcomes.event[row];
  }
  if (events == 0) {
    fail(Fault::data, "There are no events: column ", in_quotes(spec.event), " marks all ",
         sample.rows.size(),
         " usable rows as censored. A model needs at least one event; check "
         "the coding, or declare it with option event_values.");
  }
  sample.events = static_cast<std::size_t>(events);
  sample.total_weight = total_weight;
  sample.event_weight = event_weight;
}

}  // namespace

Sample draw_sample(const Table& table, const SampleSpec& spec, Job& job) {
  Warnings warnings;
  Sample sample{.outcomes = read_outcomes(table, spec.outcomes, warnings)};
  sample.warnings = std::move(warnings);
  Encoding& encoding = sample.encoding;
  encoding.other_columns = other_columns(table, sample.outcomes);
  const std::vector<Formula> formulas =
      parse_formulas(spec.designs, encoding.other_columns, encoding.inputs);
  if (std::ranges::none_of(formulas, &Formula::uses_other_columns)) encoding.other_columns.clear();

  const std::vector<InputUse> uses = find_uses(table, spec.designs, formulas, encoding.inputs);
  std::vector<const Column*> used_columns = sample.outcomes.columns;
  for (const InputUse& use : uses) used_columns.push_back(use.column);
  keep_complete_rows(std::move(used_columns), sample, job);
  count_events(spec.outcomes, sample);

  learn_inputs(uses, spec.references, sample, job);
  learn_knots(formulas, sample);
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    encoding.designs.push_back(
        expand_formula(spec.designs[i], formulas[i], encoding.inputs, encoding.knots));
  }
  return sample;
}

}  // namespace plateau
