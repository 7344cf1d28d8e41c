#include "design/outcomes.hpp"

#include <algorithm>
#include <utility>

#include "support/limits.hpp"
#include "table/categories.hpp"

namespace plateau {
namespace {

Buffer<double> copy_of(std::span<const double> values) { return {values.begin(), values.end()}; }

/// Starts a message about a row.
std::string for_subject(const Outcomes& outcomes, std::size_t row) {
  return outcomes.id == nullptr || outcomes.id->is_missing(row)
             ? ""
             : concat("for ", outcomes.subject_name(row), ", ");
}

/// Brings every way of writing an interval to one: a censored or exact row has upper = time.
void read_intervals(const Column& column, Outcomes& outcomes) {
  Buffer<double> lower = copy_of(outcomes.time.values());
  Buffer<double> upper = copy_of(ColumnNumbers(column).values());
  const bool flagged = !outcomes.event.empty();
  outcomes.event.resize(lower.size());
  for (std::size_t row = 0; row < lower.size(); ++row) {
    const bool bounded = upper[row] <= kMaxMagnitude;
    if (!flagged) outcomes.event[row] = bounded ? 1 : 0;
    if (outcomes.event[row] == 1 && bounded) {
      if (!(lower[row] > 0))
        lower[row] = outcomes.entry ? outcomes.entry->values()[row] : 0;  // left-censored
      if (upper[row] < lower[row]) {
        column.fail_at(row, for_subject(outcomes, row), "the interval ends at ", upper[row],
                       ", before it starts at ", lower[row], ". Correct the row.");
      }
    } else {
      upper[row] = lower[row];
    }
  }
  outcomes.time = ColumnNumbers(outcomes.time.column(), std::move(lower));
  outcomes.upper.emplace(column, std::move(upper));
}

void check_entries(const ColumnNumbers& entry, const Outcomes& outcomes) {
  const std::span<const double> time = outcomes.time.values();
  const std::span<const double> end = outcomes.upper ? outcomes.upper->values() : time;
  for (std::size_t row = 0; row < time.size(); ++row) {
    const double start = entry.values()[row];
    if (start > time[row] || (start == end[row] && start > 0 && outcomes.event[row] == 1)) {
      entry.column().fail_at(row, for_subject(outcomes, row), "entry at ", start,
                             " is not before the row's time, ", time[row],
                             ". Count both from the same origin, or remove the row.");
    }
  }
}

/// The likelihood reads it only at events, so a gap elsewhere must not cost the row.
ColumnNumbers read_expected_hazards(const Table& table, const std::string& name,
                                    const Outcomes& outcomes) {
  const ColumnNumbers given = non_negative_numbers(table, name, kExpectedHazard);
  Buffer<double> hazards = copy_of(given.values());
  for (std::size_t row = 0; row < hazards.size(); ++row) {
    if (outcomes.event[row] == 0 && std::isnan(hazards[row])) hazards[row] = 0;
  }
  return {given.column(), std::move(hazards)};
}

void note_fractional_weights(const ColumnNumbers& weight, Warnings& warnings) {
  if (std::ranges::any_of(weight.values(), [](double w) { return w > std::floor(w); })) {
    warnings.push_back(
        {"fractional_weights",
         "Some weights are not whole numbers. Standard errors treat a weight as a count of "
         "patients. Sampling or propensity weights need sandwich errors: see option cluster."});
  }
}

void note_repeated_subjects(const Column& id, Warnings& warnings) {
  const Categories subjects = number_categories(id);
  std::vector<char> seen(subjects.count);
  const auto is_repeat = [&](int32_t code) {
    return code != kMissingCode && std::exchange(seen[static_cast<std::size_t>(code)], 1) != 0;
  };
  if (std::ranges::any_of(subjects.codes, is_repeat)) {
    warnings.push_back(
        {"repeated_subjects", concat("Some subjects in column ", in_quotes(id.name),
                                     " have several rows, but standard errors take rows as "
                                     "independent. Set option bootstrap or cluster.")});
  }
}

}  // namespace

ColumnNumbers non_negative_numbers(const Table& table, std::string_view name,
                                   const Option& option) {
  ColumnNumbers numbers(table.at(name, concat("option ", option.name)));
  const std::span<const double> values = numbers.values();
  const auto bad =
      std::ranges::find_if(values, [](double x) { return x < 0 || x > kMaxMagnitude; });
  if (bad != values.end()) {
    numbers.column().fail_at(
        static_cast<std::size_t>(bad - values.begin()), "found ", *bad, ", but option ",
        option.name, " needs finite values that are not negative. Correct or remove the row.");
  }
  return numbers;
}

OutcomeSpec OutcomeSpec::read(OptionReader& options) {
  return {.time = std::string(options.text(kTime)),
          .event = std::string(options.text(kEvent)),
          .weight = std::string(options.text(kWeight)),
          .coding = EventCoding::read(options),
          .id = std::string(options.text(kId))};
}

void OutcomeSpec::read_extensions(OptionReader& options) {
  entry = options.text(kEntry);
  upper = options.text(kTimeUpper);
  cluster = options.text(kCluster);
  expected_hazard = options.text(kExpectedHazard);
  event_is_optional = !upper.empty() && !options.has(kEvent) && !options.has(kEventValues) &&
                      !options.has(kCensorValues);
}

Outcomes read_outcomes(const Table& table, const OutcomeSpec& spec, Warnings& warnings) {
  Outcomes outcomes{.time = non_negative_numbers(table, spec.time, kTime)};
  if (!spec.event_is_optional || table.find(spec.event) != nullptr) {
    const Column& event = table.at(spec.event, "option event");
    outcomes.event = spec.coding.flags(event);
    spec.coding.review(event, warnings);
    outcomes.columns.push_back({&event});
  }
  if (!spec.id.empty()) outcomes.id = &table.at(spec.id, "option id");
  if (!spec.entry.empty()) outcomes.entry = non_negative_numbers(table, spec.entry, kEntry);
  if (!spec.upper.empty()) read_intervals(table.at(spec.upper, "option time_upper"), outcomes);
  if (outcomes.entry) check_entries(*outcomes.entry, outcomes);
  if (!spec.expected_hazard.empty()) {
    outcomes.expected_hazard = read_expected_hazards(table, spec.expected_hazard, outcomes);
  }
  if (!spec.cluster.empty()) {
    outcomes.cluster = &table.at(spec.cluster, "option cluster");
    outcomes.columns.push_back({outcomes.cluster});
  }
  if (outcomes.id != nullptr) {
    outcomes.columns.push_back({outcomes.id});
    if (spec.cluster.empty() && spec.entry.empty()) note_repeated_subjects(*outcomes.id, warnings);
  }
  if (!spec.weight.empty()) outcomes.weight = non_negative_numbers(table, spec.weight, kWeight);
  if (outcomes.weight && spec.cluster.empty()) note_fractional_weights(*outcomes.weight, warnings);

  outcomes.columns.push_back({&outcomes.time.column(), outcomes.time.values()});
  for (const auto* numbers :
       {&outcomes.weight, &outcomes.entry, &outcomes.upper, &outcomes.expected_hazard}) {
    if (*numbers) outcomes.columns.push_back({&(*numbers)->column(), (*numbers)->values()});
  }
  return outcomes;
}

}  // namespace plateau
