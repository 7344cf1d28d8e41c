#include "nonparametric/cases.hpp"

#include <numeric>
#include <utility>

#include "design/design_matrix.hpp"
#include "numerics/sort.hpp"
#include "table/categories.hpp"

namespace plateau {
namespace {

template <class Value>
Buffer<Value> picked(const Buffer<Value>& values, std::span<const uint32_t> positions) {
  Buffer<Value> result(values.empty() ? 0 : positions.size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = values[positions[i]];
  return result;
}

}  // namespace

double Cases::total_weight() const { return std::reduce(weight.begin(), weight.end()); }

Buffer<uint32_t> Cases::positions() const {
  Buffer<uint32_t> all(size());
  std::iota(all.begin(), all.end(), 0U);
  return all;
}

Cases Cases::select(std::span<const uint32_t> positions) const {
  return {picked(rows, positions),
          picked(time, positions),
          picked(event, positions),
          picked(weight, positions),
          picked(entry, positions),
          picked(unit, positions),
          picked(subject, positions),
          dropped,
          has_intervals};
}

Cases Cases::joined() const {
  if (subject.empty()) return *this;
  Cases runs = *this;
  std::vector<uint32_t> latest(static_cast<std::size_t>(std::ranges::max(subject)) + 1, kNotACase);
  Buffer<uint32_t> ends = positions();
  for (uint32_t i = 0; i < size(); ++i) {
    const uint32_t before = std::exchange(latest[static_cast<std::size_t>(subject[i])], i);
    if (before == kNotACase || time[before] != entry[i] || event[before] != 0) continue;
    runs.entry[i] = runs.entry[before];
    runs.rows[i] = runs.rows[before];
    ends[before] = kNotACase;
  }
  std::erase(ends, kNotACase);
  return runs.select(ends);
}

Buffer<double> Cases::weights_of_first_rows(std::size_t row_count) const {
  Buffer<double> weights = weights_by_row(row_count);
  std::vector<char> seen(row_count);
  for (std::size_t i = 0; i < subject.size(); ++i) {
    if (std::exchange(seen[static_cast<std::size_t>(subject[i])], 1) != 0) weights[rows[i]] = 0;
  }
  return weights;
}

Buffer<double> Cases::weights_by_row(std::size_t row_count) const {
  Buffer<double> weights(row_count, 0.0);
  for (std::size_t i = 0; i < size(); ++i) weights[rows[i]] = weight[i];
  return weights;
}

Buffer<uint32_t> Cases::positions_by_row(std::size_t row_count) const {
  Buffer<uint32_t> positions(row_count, kNotACase);
  for (uint32_t i = 0; i < size(); ++i) positions[rows[i]] = i;
  return positions;
}

std::vector<double> Cases::event_times(std::size_t most, double latest) const {
  std::vector<double> all;
  for (std::size_t i = 0; i < size() && time[i] <= latest; ++i) {
    if (event[i] != 0 && (all.empty() || all.back() != time[i])) all.push_back(time[i]);
  }
  if (all.size() <= most) return all;
  std::vector<double> few(most);
  for (std::size_t k = 0; k < most; ++k) few[k] = all[(k + 1) * all.size() / most - 1];
  return few;
}

void Cases::require_exact_times(std::string_view user) const {
  if (has_intervals) {
    fail(Fault::option, user, " needs exact event times, but option time_upper gives intervals.");
  }
}

Cases read_cases(const Table& table, OptionReader& options, Job& job) {
  OutcomeSpec spec = OutcomeSpec::read(options);
  spec.read_extensions(options);

  spec.expected_hazard.clear();  // only a refit needs it
  Warnings of_the_fit;
  const Outcomes outcomes = read_outcomes(table, spec, of_the_fit);

  Cases cases;
  Buffer<uint32_t> rows(table.row_count());
  std::iota(rows.begin(), rows.end(), 0U);
  for (const RequiredColumn& column : outcomes.columns) {
    cases.dropped += std::erase_if(rows, [&](uint32_t row) { return column.is_missing(row); });
  }
  std::erase_if(rows, [&](uint32_t row) { return outcomes.weight_of(row) == 0; });
  if (rows.empty()) {
    fail(Fault::data, "No row has both a time, in column ", in_quotes(spec.time),
         ", and an outcome. Fill the gaps.");
  }
  std::stable_partition(rows.begin(), rows.end(),
                        [&](uint32_t row) { return outcomes.event[row] != 0; });
  SortedRows sorted = sort_rows(rows, outcomes.time.values(), job);

  cases.rows = std::move(sorted.rows);
  cases.time = std::move(sorted.values);
  cases.event = gather(outcomes.event, cases.rows, job);
  cases.weight = outcomes.weight ? gather(outcomes.weight->values(), cases.rows, job)
                                 : Buffer<double>(rows.size(), 1.0);
  if (outcomes.entry) cases.entry = gather(outcomes.entry->values(), cases.rows, job);
  if (const Column* unit = outcomes.cluster != nullptr ? outcomes.cluster : outcomes.id) {
    cases.unit = picked(number_categories(*unit).codes, cases.rows);
  }
  if (outcomes.id != nullptr && outcomes.entry)
    cases.subject = picked(number_categories(*outcomes.id).codes, cases.rows);
  cases.has_intervals = outcomes.upper.has_value();
  return cases;
}

std::vector<CaseGroup> split_cases(const Cases& cases, const Table& table, std::string_view by) {
  const Categories categories =
      by.empty() ? Categories{Buffer<int32_t>(table.row_count(), 0), 1, {"all"}}
                 : sorted_categories(table.at(by, "option by"), kMaxGroups, "option by");
  std::vector<CaseGroup> groups(categories.count);
  for (uint32_t i = 0; i < cases.size(); ++i) {
    const int32_t code = categories.codes[cases.rows[i]];
    if (code != kMissingCode) groups[static_cast<std::size_t>(code)].positions.push_back(i);
  }
  for (std::size_t g = 0; g < groups.size(); ++g) {
    groups[g].name = categories.labels[g];
    groups[g].cases = cases.select(groups[g].positions).joined();
  }
  std::erase_if(groups, [](const CaseGroup& group) { return group.positions.empty(); });
  if (groups.empty())
    fail(Fault::data, "Column ", in_quotes(by), " is empty in every usable row. Group by another.");
  return groups;
}

}  // namespace plateau
