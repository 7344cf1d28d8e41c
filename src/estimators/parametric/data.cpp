#include "estimators/parametric/data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/sort.hpp"

namespace plateau {
namespace {

constexpr double kOldestAttainedAge = 150;
constexpr double kYearsOfGrace = 5;
constexpr std::size_t kRowsPerTask = 4096;

void refuse_events_at_zero(const Sample& sample, const OrderedSample& ordered) {
  std::vector<std::string> rows;
  for (std::size_t i = 0; i < ordered.rows.size() && ordered.outcomes.middle(i) == 0; ++i) {
    if (ordered.outcomes.event[i] == 1) rows.push_back(concat(ordered.rows[i] + 1));
  }
  if (rows.empty()) return;
  fail(Fault::data, "Column ", in_quotes(sample.outcomes.time.column().name),
       " has events at time 0, in ", rows.size() == 1 ? "row " : "rows ", join(rows),
       ". A parametric model needs event times above 0. Give those rows their true times, treat "
       "them "
       "as left-censored with option time_upper, or use latency_model cox.");
}

/// Follows each patient through the life table. Returns the expected deaths.
double join_life_table(const Table& table, const Sample& sample, const LifeTable& rates,
                       const Background& background, OrderedSample& ordered, Job& job) {
  const std::vector<Input>& inputs = background.inputs();
  InputColumns columns(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    columns.bind(i, inputs[i], table.at(inputs[i].name, "the life table's options"));
    check_input(inputs[i], columns, i, sample.rows, "The life table");
  }
  const auto age_in_years = [&](uint32_t row) {
    return columns.values(0)[row] * background.years_per_age_unit();
  };
  if (background.years_per_age_unit() < 0.01 &&
      std::ranges::all_of(sample.rows, [&](uint32_t row) { return age_in_years(row) < 0.35; })) {
    fail(Fault::data, "Read as days, no age in column ", in_quotes(inputs[0].name),
         " is over four months. Check option age_unit.");
  }

  if (!rates.years.empty()) {
    const auto is_late = [&](uint32_t row) {
      return columns.values(1)[row] >= rates.years.back() + kYearsOfGrace;
    };
    if (const auto late = std::ranges::count_if(sample.rows, is_late); late > 0) {
      ordered.warnings.push_back(
          {"old_life_table",
           concat(
               "The life table ends in ", rates.years.back(), ", and ", late,
               " patients were diagnosed ", kYearsOfGrace,
               " or more years later. They were given its last year's rates; use a newer table.")});
    }
  }

  ParametricOutcomes& outcomes = ordered.outcomes;
  std::vector<double> deaths(ordered.rows.size() / kRowsPerTask + 1);
  job.for_ranges(ordered.rows.size(), kRowsPerTask, [&](Range range) {
    std::vector<double> person(inputs.size());
    double sum = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const uint32_t row = ordered.rows[i];
      const double attained =
          age_in_years(row) + outcomes.time[i] * background.years_per_time_unit();
      if (attained > kOldestAttainedAge) {
        sample.outcomes.time.column().fail_at(row, "a time of ", outcomes.time[i],
                                              " takes the patient to age ", std::round(attained),
                                              ". Check options time_unit and age_unit.");
      }
      for (std::size_t j = 0; j < person.size(); ++j) person[j] = columns.values(j)[row];
      LifeCourse life(background, person.data());
      const double at_entry =
          outcomes.entry.empty() ? 0 : life.cumulative_hazard(outcomes.entry[i]);
      const double at_time = life.cumulative_hazard(outcomes.time[i]);
      sum +=
          sample.outcomes.weight_of(row) * (life.cumulative_hazard(outcomes.middle(i)) - at_entry);
      outcomes.expected[i] = outcomes.middle(i) > outcomes.time[i]
                                 ? -std::expm1(at_time - life.cumulative_hazard(outcomes.upper[i]))
                                 : life.hazard(outcomes.time[i]);
      if (std::isnan(outcomes.expected[i])) {
        columns.source(0).fail_at(
            row, "the patient reaches age ", std::floor(attained),
            ", for which the life table has no cell. Extend it to age 80 or more.");
      }
    }
    deaths[range.begin / kRowsPerTask] = sum;
  });
  return std::reduce(deaths.begin(), deaths.end());
}

/// The column gives one hazard per row, which has to serve for the row's whole follow-up.
double use_column(const Sample& sample, const ColumnNumbers& column, const ExpectedSource& source,
                  OrderedSample& ordered) {
  ParametricOutcomes& outcomes = ordered.outcomes;
  double deaths = 0;
  for (std::size_t i = 0; i < ordered.rows.size(); ++i) {
    const uint32_t row = ordered.rows[i];
    const double given = column.values()[row];
    const double hazard =
        source.multiplier *
        (source.column_unit ? (*source.column_unit)(given)*source.days_per_time : given);
    if (std::isnan(hazard))
      column.column().fail_at(row, "found ", given,
                              ", which is not a probability. Check option rate_unit.");
    deaths += sample.outcomes.weight_of(row) * hazard *
              (outcomes.middle(i) - (outcomes.entry.empty() ? 0 : outcomes.entry[i]));
    const double width = 2 * (outcomes.middle(i) - outcomes.time[i]);
    outcomes.expected[i] = width > 0 ? -std::expm1(-hazard * width) : hazard;
  }
  return deaths;
}

}  // namespace

ParametricOutcomes ParametricOutcomes::select(std::span<const uint32_t> rows, Job& job) const {
  const auto part = [&](const Buffer<double>& all) {
    return all.empty() ? all : gather(all, rows, job);
  };
  return {part(time), part(event), part(upper), part(entry), part(expected)};
}

ExpectedSource ExpectedSource::read(OptionReader& options,
                                    std::shared_ptr<const LifeTable> fitted) {
  ExpectedSource source;
  source.table = options.is_set(kLifeTable) ? std::make_shared<LifeTable>(LifeTable::read(options))
                                            : std::move(fitted);
  if (source.table) source.background.emplace(source.table, options);
  if (!options.has(kExpectedHazard)) return source;
  if (source.table) {
    fail(Fault::option,
         "Options expected_hazard and life_table both give the expected mortality. Keep one.");
  }
  source.multiplier = options.number(kMortalityMultiplier);
  if (options.text(kRateUnit) != kRateUnit.default_value) {
    source.column_unit.emplace(options);
    source.days_per_time = days_in_unit(options, kTimeUnit, "Option rate_unit");
  }
  return source;
}

std::vector<std::string> ExpectedSource::column_names() const {
  std::vector<std::string> names;
  if (!background) return names;
  for (const Input& input : background->inputs()) names.push_back(input.name);
  return names;
}

OrderedSample order_sample(const Table& table, const Sample& sample, const ExpectedSource& source,
                           Job& job) {
  const Outcomes& given = sample.outcomes;
  Buffer<double> middles(given.upper ? given.event.size() : 0);
  for (std::size_t row = 0; given.upper && row < middles.size(); ++row) {
    middles[row] = (given.time.values()[row] + given.upper->values()[row]) / 2;
  }
  SortedRows sorted = sort_rows(sample.rows, given.upper ? middles : given.time.values(), job);
  OrderedSample ordered{std::move(sorted.rows), {std::move(sorted.values)}};
  ParametricOutcomes& outcomes = ordered.outcomes;
  outcomes.event = gather(given.event, ordered.rows, job);
  if (given.upper) {
    outcomes.time = gather(given.time.values(), ordered.rows, job);
    outcomes.upper = gather(given.upper->values(), ordered.rows, job);
  }
  if (given.entry) outcomes.entry = gather(given.entry->values(), ordered.rows, job);
  refuse_events_at_zero(sample, ordered);

  if (source.background || given.expected_hazard) outcomes.expected.resize(ordered.rows.size());
  if (source.background)
    ordered.expected_deaths =
        join_life_table(table, sample, *source.table, *source.background, ordered, job);
  if (given.expected_hazard)
    ordered.expected_deaths = use_column(sample, *given.expected_hazard, source, ordered);
  return ordered;
}

void check_expected_deaths(double expected, double observed, Warnings& warnings) {
  const bool too_high = expected > 1.5 * observed + 3 * std::sqrt(expected);
  if (!too_high && !(expected < observed / 500)) return;
  warnings.push_back(
      {"implausible_expected",
       concat("The background mortality is implausibly ", too_high ? "high" : "low",
              ": it predicts ", format_rounded(expected, 3), " deaths, and ",
              format_rounded(observed, 6), " were seen. Check options rate_unit and time_unit.")});
}

}  // namespace plateau
