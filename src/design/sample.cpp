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
    if (std::ranges::count(outcomes.columns, &column, &RequiredColumn::column) == 0)
      names.push_back(column.name);
  }
  return names;
}

std::size_t count_gaps(const RequiredColumn& required) {
  const Column& column = *required.column;
  if (required.values.empty() && column.is_text())
    return static_cast<std::size_t>(std::ranges::count(column.codes, kMissingCode));
  const std::span<const double> values = required.values.empty() ? column.numbers : required.values;
  return static_cast<std::size_t>(
      std::ranges::count_if(values, [](double x) { return std::isnan(x); }));
}

void keep_complete_rows(const Table& table, const SampleSpec& spec,
                        std::vector<RequiredColumn> columns, Sample& sample, Job& job) {
  for (const std::string& name : spec.also_required)
    columns.push_back({&table.at(name, "the life table's options")});
  columns.insert(columns.end(), sample.outcomes.columns.begin(), sample.outcomes.columns.end());
  std::ranges::stable_sort(columns, {}, &RequiredColumn::column);  // into table order
  columns.erase(std::ranges::unique(columns, {}, &RequiredColumn::column).begin(), columns.end());
  const std::size_t row_count = table.row_count();
  std::vector<std::size_t> gaps(columns.size());
  job.for_each_of(columns.size(), row_count,
                  [&](std::size_t j) { gaps[j] = count_gaps(columns[j]); });

  sample.rows.resize(row_count);
  std::iota(sample.rows.begin(), sample.rows.end(), 0U);
  std::vector<std::string> causes;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (gaps[j] == 0) continue;
    std::erase_if(sample.rows, [&](uint32_t row) { return columns[j].is_missing(row); });
    causes.push_back(concat(gaps[j], " in ", in_quotes(columns[j].column->name)));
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
    fail(Fault::data, "There are no events: column ",
         in_quotes(spec.event_is_optional ? spec.upper : spec.event), " marks all ",
         sample.rows.size(),
         " usable rows as censored. A model needs at least one event; check "
         "the coding, or declare it with option event_values.");
  }
  sample.events = static_cast<std::size_t>(events);
  sample.total_weight = total_weight;
  sample.event_weight = event_weight;
}

Sample with_outcomes(const Table& table, const SampleSpec& spec) {
  const std::span<const double> weights = spec.refit.weights;
  OutcomeSpec columns = spec.outcomes;
  if (!weights.empty()) columns.weight.clear();
  Warnings warnings;
  Sample sample{.outcomes = read_outcomes(table, columns, warnings)};
  if (!weights.empty()) {
    sample.outcomes.weight.emplace(sample.outcomes.time.column(),
                                   Buffer<double>(weights.begin(), weights.end()));
  }
  sample.warnings = std::move(warnings);
  sample.screening = spec.refit.screening;
  return sample;
}

void select_and_learn(const Table& table, const SampleSpec& spec, Sample& sample, Job& job) {
  Encoding& encoding = sample.encoding;
  encoding.other_columns = other_columns(table, sample.outcomes);
  const std::vector<Formula> formulas =
      parse_formulas(spec.designs, encoding.other_columns, encoding.inputs);
  if (std::ranges::none_of(formulas, &Formula::uses_other_columns)) encoding.other_columns.clear();

  const std::vector<InputUse> uses = find_uses(table, spec.designs, formulas, encoding.inputs);
  std::vector<RequiredColumn> used_columns;
  used_columns.reserve(uses.size());
  for (const InputUse& use : uses) used_columns.push_back({use.column});
  keep_complete_rows(table, spec, std::move(used_columns), sample, job);
  count_events(spec.outcomes, sample);

  learn_inputs(uses, spec.references, sample, job);
  learn_knots(formulas, sample);
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    encoding.designs.push_back(
        expand_formula(spec.designs[i], formulas[i], encoding.inputs, encoding.knots));
  }
  const std::size_t most =
      spec.refit.screening == Screening::dependent ? kMaxCoefficients : kMaxCandidates;
  if (encoding.coefficient_count() > most) {
    fail(Fault::limit, "The model has ", encoding.coefficient_count(),
         " coefficients, more than the limit of ", most, ". Use fewer terms",
         most < kMaxCandidates ? ", or select among them with option penalty." : ".");
  }
}

}  // namespace

Sample draw_sample(const Table& table, const SampleSpec& spec, Job& job) {
  if (spec.refit.encoding != nullptr) return draw_sample(table, spec, *spec.refit.encoding, job);
  Sample sample = with_outcomes(table, spec);
  select_and_learn(table, spec, sample, job);
  return sample;
}

Encoding learn_encoding(const Table& table, const SampleSpec& spec, Job& job) {
  const Column no_times{.name = "time"};
  Sample sample{.outcomes = {.time = ColumnNumbers(no_times),
                             .event = Buffer<double>(table.row_count(), 1.0)}};
  select_and_learn(table, spec, sample, job);
  return std::move(sample.encoding);
}

Sample draw_sample(const Table& table, const SampleSpec& spec, Encoding encoding, Job& job) {
  Sample sample = with_outcomes(table, spec);
  sample.encoding = std::move(encoding);
  const std::vector<Input>& inputs = sample.encoding.inputs;
  sample.inputs = InputColumns(inputs.size());
  std::vector<RequiredColumn> used_columns;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    used_columns.push_back({&table.at(inputs[i].name, "the model")});
    sample.inputs.bind(i, inputs[i], *used_columns.back().column);
  }
  keep_complete_rows(table, spec, std::move(used_columns), sample, job);
  count_events(spec.outcomes, sample);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    check_input(inputs[i], sample.inputs, i, sample.rows, "The model");
  return sample;
}

void check_input(const Input& input, const InputColumns& columns, std::size_t index,
                 std::span<const uint32_t> rows, std::string_view source) {
  const auto bad = std::ranges::find_if(rows, [&](uint32_t row) {
    return input.check(columns.values(index)[row]) >= RowStatus::missing_value;
  });
  if (bad == rows.end()) return;
  const std::vector<std::string> levels = input.level_names();
  const Column& column = columns.source(index);
  column.fail_at(*bad, "found ", in_quotes(column.cell_text(*bad)), ". ", source, " covers ",
                 levels.empty()
                     ? concat(format_rounded(input.minimum, 6), " to ",
                              format_rounded(input.maximum, 6), ". Check the value and its unit.")
                     : join(levels) + ". Spell it as one of those.");
}

}  // namespace plateau
