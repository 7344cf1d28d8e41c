#include "estimators/step_baseline/paths.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "nonparametric/follow_up.hpp"
#include "numerics/sort.hpp"

namespace plateau {
namespace {

struct Draft {
  Range rows;  ///< among the spells
  double end;
  double event;
  double weight;
  uint32_t subject;
  uint32_t stratum;
};

uint32_t stratum_of_subject(const Sample& sample, std::size_t input,
                            std::span<const uint32_t> rows) {
  const double* values = sample.inputs.values(input);
  for (const uint32_t row : rows) {
    if (values[row] == values[rows[0]]) continue;
    sample.inputs.source(input).fail_at(
        row, sample.outcomes.subject_name(row), " is in another stratum in row ", rows[0] + 1,
        ". Option strata needs a column that is constant within a subject.");
  }
  const std::vector<double>& levels = sample.encoding.inputs[input].levels;
  return static_cast<uint32_t>(std::ranges::find(levels, values[rows[0]]) - levels.begin());
}

Buffer<Draft> draft_paths(const Sample& sample, const Spells& spells,
                          std::optional<std::size_t> stratum_input) {
  const Outcomes& outcomes = sample.outcomes;
  const auto start_of = [&](std::size_t i) {
    return outcomes.entry ? outcomes.entry->values()[spells.rows[i]] : 0;
  };
  const auto stop_of = [&](std::size_t i) { return outcomes.time.values()[spells.rows[i]]; };
  Buffer<Draft> drafts;
  drafts.reserve(spells.subjects.size());
  for (uint32_t subject = 0; subject < spells.subjects.size(); ++subject) {
    const Range own = spells.subjects[subject];
    const uint32_t stratum =
        stratum_input ? stratum_of_subject(sample, *stratum_input,
                                           std::span(spells.rows).subspan(own.begin, own.size()))
                      : 0;
    const double weight = outcomes.weight_of(spells.rows[own.begin]);
    for (std::size_t begin = own.begin, end = begin; begin < own.end; begin = end) {
      for (++end; end < own.end && start_of(end) == stop_of(end - 1);) ++end;
      drafts.push_back({{begin, end},
                        stop_of(end - 1),
                        outcomes.event[spells.rows[end - 1]],
                        weight,
                        subject,
                        stratum});
      if (start_of(begin) > 0)
        drafts.push_back({{begin, begin + 1}, start_of(begin), 0, -weight, subject, stratum});
    }
  }
  return drafts;
}

void sort_by_end(Buffer<Draft>& drafts, Job& job) {
  Buffer<uint32_t> positions(drafts.size());
  std::iota(positions.begin(), positions.end(), 0U);
  Buffer<double> ends(drafts.size());
  std::ranges::transform(drafts, ends.begin(), &Draft::end);
  Buffer<Draft> sorted;
  sorted.reserve(drafts.size());
  for (const uint32_t position : sort_rows(positions, ends, job).rows)
    sorted.push_back(drafts[position]);
  drafts = std::move(sorted);
}

/// The negative weights of entries take the right patients out of each risk set.
struct PathOutcomes {
  Buffer<double> time;
  Buffer<double> event;
  Buffer<double> weight;

  void add(const Draft& draft) {
    time.push_back(draft.end);
    event.push_back(draft.event);
    weight.push_back(draft.weight);
  }
  OrderedOutcomes view() const { return {time, event, weight}; }
};

void find_strata(const Sample& sample, std::optional<std::size_t> stratum_input,
                 std::span<const Draft> drafts, Paths& paths) {
  const Input* input = stratum_input ? &sample.encoding.inputs[*stratum_input] : nullptr;
  std::vector<PathOutcomes> outcomes(input != nullptr ? input->levels.size() : 1);
  if (outcomes.size() > kMaxGroups)
    fail(Fault::limit, "Option strata makes ", outcomes.size(), " strata, more than the limit of ",
         kMaxGroups, ". Merge some.");
  PathOutcomes all;
  for (const Draft& draft : drafts) {
    all.add(draft);
    outcomes[draft.stratum].add(draft);
  }
  paths.pooled = make_risk_table(all.view());
  for (const PathOutcomes& own : outcomes) {
    const std::string name =
        input != nullptr ? in_quotes(input->level_name(paths.strata.size())) : "";
    if (std::ranges::count(own.event, 1.0) == 0)
      fail(Fault::data, "Stratum ", name,
           " has no events, and so no baseline. Merge it with another.");
    const Stratum& stratum =
        paths.strata.emplace_back(Stratum{make_risk_table(own.view()), paths.step_count(), name});
    std::ranges::copy(stratum.risk.events, std::back_inserter(paths.step_events));
    if (paths.follow_up_warnings.empty() &&
        !check_follow_up(own.view(), stratum.risk, paths.follow_up_warnings) && input != nullptr) {
      paths.follow_up_warnings[0].message.insert(0, concat("In stratum ", name, ": "));
    }
  }
}

void set_row(const Outcomes& outcomes, const Spells& spells, const Draft& draft, std::size_t spell,
             uint32_t row, Paths& paths) {
  const uint32_t table_row = paths.table_row[row] = spells.rows[spell];
  const double end = spell + 1 == draft.rows.end ? draft.end : outcomes.time.values()[table_row];
  paths.subject[row] = draft.subject;
  paths.stratum[row] = draft.stratum;
  paths.end[row] = end;
  paths.length[row] = end - (outcomes.entry ? outcomes.entry->values()[table_row] : 0);
  const Stratum& own = paths.strata[draft.stratum];
  const auto taken = static_cast<std::size_t>(std::ranges::upper_bound(own.risk.time, end) -
                                              own.risk.time.begin());
  paths.step[row] =
      static_cast<uint32_t>(taken == 0 ? paths.step_count() : own.first_step + taken - 1);
  if (draft.weight < 0) return;  // an entry
  if (spell == spells.subjects[draft.subject].begin) paths.first_row[draft.subject] = row;
  if (spell + 1 == spells.subjects[draft.subject].end) paths.last_row[draft.subject] = row;
}

}  // namespace

Paths::Paths(const Sample& sample, std::optional<std::size_t> stratum_input, bool zero_tail,
             Job& job) {
  const Spells spells = group_spells(sample);
  Buffer<Draft> drafts = draft_paths(sample, spells, stratum_input);
  sort_by_end(drafts, job);
  find_strata(sample, stratum_input, drafts, *this);
  const auto is_at_risk = [&](const Draft& draft) {
    return !zero_tail || draft.end <= strata[draft.stratum].risk.time.back();
  };
  const auto first_cured = std::stable_partition(drafts.begin(), drafts.end(), is_at_risk);
  const auto first_entry = std::stable_partition(
      drafts.begin(), first_cured, [](const Draft& draft) { return draft.weight > 0; });
  exits = {0, static_cast<std::size_t>(first_entry - drafts.begin())};
  entries = {exits.end, static_cast<std::size_t>(first_cured - drafts.begin())};
  cured = {entries.end, drafts.size()};

  std::size_t rows = drafts.size();
  Buffer<uint32_t> first_earlier_row;
  for (const Draft& draft : drafts) {
    first_earlier_row.push_back(static_cast<uint32_t>(rows));
    rows += draft.rows.size() - 1;
    weight.push_back(draft.weight);
    event.push_back(draft.event);
  }
  for (Buffer<uint32_t>* column : {&table_row, &path, &earlier, &step, &subject, &stratum})
    column->resize(rows);
  for (Buffer<double>* column : {&end, &stretch, &length}) column->assign(rows, 1.0);
  for (Buffer<uint32_t>* column : {&first_row, &last_row}) column->resize(spells.subjects.size());
  job.for_ranges(drafts.size(), 1U << 14U, [&](Range own) {
    for (std::size_t p = own.begin; p < own.end; ++p) {
      uint32_t before = kNoRow;
      uint32_t next_free = first_earlier_row[p];
      for (std::size_t spell = drafts[p].rows.begin; spell < drafts[p].rows.end; ++spell) {
        const uint32_t row =
            spell + 1 == drafts[p].rows.end ? static_cast<uint32_t>(p) : next_free++;
        path[row] = static_cast<uint32_t>(p);
        set_row(sample.outcomes, spells, drafts[p], spell, row, *this);
        earlier[row] = std::exchange(before, row);
      }
    }
  });
}

void Paths::extend_tails(double power) {
  for (std::size_t row = 0; row < end.size(); ++row) {
    const double last = strata[stratum[row]].risk.time.back();
    if (end[row] > last) stretch[row] = std::min(std::pow(end[row] / last, power), 1e30);
  }
}

void Paths::pool(IncidenceRow rule, std::span<double> values) const {
  Buffer<double> chosen(first_row.size());
  for (std::size_t s = 0; s < chosen.size(); ++s)
    chosen[s] = values[rule == IncidenceRow::last ? last_row[s] : first_row[s]];
  if (rule == IncidenceRow::mean) {
    // Taken about the first value, so that a constant stays exactly so.
    Buffer<double> sums(chosen.size(), 0.0);
    Buffer<double> lengths(chosen.size(), 0.0);
    for (std::size_t row = 0; row < values.size(); ++row) {
      sums[subject[row]] += length[row] * (values[row] - chosen[subject[row]]);
      lengths[subject[row]] += length[row];
    }
    for (std::size_t s = 0; s < chosen.size(); ++s)
      chosen[s] += lengths[s] > 0 ? sums[s] / lengths[s] : 0;
  }
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = chosen[subject[row]];
}

}  // namespace plateau
