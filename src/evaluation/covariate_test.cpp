// A patient followed beyond the last event is known to be cured. Weighting those by the inverse
// chance of being followed so long gives a proxy, eta, whose mean is the cure probability. The
// statistics measure how far its partial sums, in order of the covariate, stray from a line.
#include "evaluation/covariate_test.hpp"

#include <bit>
#include <map>
#include <utility>

#include "evaluation/cohort.hpp"
#include "nonparametric/kaplan_meier.hpp"
#include "resampling/resampler.hpp"
#include "resampling/systematic.hpp"
#include "support/random.hpp"
#include "table/column_values.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostUnorderedLevels = 12;

/// The null distribution has long settled by this many patients, so no more are drawn.
constexpr std::size_t kMostDrawn = 10'000;

/// By level of the covariate.
struct Tally {
  std::vector<double> patients;
  std::vector<double> known_cured;
};

/// Cramer-von Mises's, then Kolmogorov-Smirnov's, for an eta of 0 or 1. Levels with no order are
/// put in the one that makes each the largest.
std::array<double, 2> departures(const Tally& tally, bool ordered) {
  const double total = std::reduce(tally.patients.begin(), tally.patients.end());
  const double mean = std::reduce(tally.known_cured.begin(), tally.known_cured.end()) / total;
  const auto excess = [&](std::size_t level) {
    return (tally.known_cured[level] - mean * tally.patients[level]) / total;
  };
  double squares = 0;
  double largest = 0;
  if (ordered) {
    double sum = 0;
    for (std::size_t level = 0; level < tally.patients.size(); ++level) {
      sum += excess(level);
      squares += tally.patients[level] * sum * sum;
      largest = std::max(largest, std::abs(sum));
    }
    return {squares, largest * std::sqrt(total)};
  }
  // For each set of levels: its partial sum, and the most squares that any order of it gives.
  std::vector<std::array<double, 2>> sets(std::size_t{1} << tally.patients.size());
  for (std::size_t set = 1; set < sets.size(); ++set) {
    const double sum = sets[set][0] =
        sets[set & (set - 1)][0] + excess(static_cast<std::size_t>(std::countr_zero(set)));
    largest = std::max(largest, sum);
    for (std::size_t rest = set; rest != 0; rest &= rest - 1) {
      const auto last = static_cast<std::size_t>(std::countr_zero(rest));
      sets[set][1] = std::max(
          sets[set][1], sets[set ^ (std::size_t{1} << last)][1] + tally.patients[last] * sum * sum);
    }
  }
  return {sets.back()[1], largest * std::sqrt(total)};
}

/// Draws the covariate and eta independently of each other.
std::array<double, 2> p_values(const Tally& seen, bool ordered, std::size_t resamples, double seed,
                               Job& job) {
  std::vector<std::size_t> levels = systematic_sample(seen.patients, kMostDrawn);
  std::size_t count = 0;  // of the levels drawn, which are numbered afresh
  for (std::size_t i = 0, before = SIZE_MAX; i < levels.size(); levels[i++] = count - 1)
    count += std::exchange(before, levels[i]) != levels[i] ? 1U : 0U;
  const double share = std::reduce(seen.known_cured.begin(), seen.known_cured.end()) /
                       std::reduce(seen.patients.begin(), seen.patients.end());
  std::vector<std::array<double, 2>> drawn(resamples);
  job.for_ranges(resamples, 64, [&](Range range) {
    for (std::size_t resample = range.begin; resample < range.end; ++resample) {
      RandomStream random(seed, resample + 1);
      Tally tally{std::vector<double>(count), std::vector<double>(count)};
      for (std::size_t i = 0; i < levels.size(); ++i) {
        // The whole part of one draw picks the level, and its fraction eta.
        const double draw = random.uniform() * as_number(levels.size());
        const auto position = static_cast<std::size_t>(draw);
        tally.patients[levels[position]] += 1;
        tally.known_cured[levels[position]] +=
            static_cast<double>(draw - as_number(position) < share);
      }
      drawn[resample] = departures(tally, ordered);
    }
  });
  std::array<double, 2> p = departures(seen, ordered);
  for (std::size_t k = 0; k < 2; ++k) {
    const auto as_large = std::ranges::count_if(
        drawn, [&](const auto& found) { return found[k] >= p[k] * (1 - 1e-9); });
    p[k] = static_cast<double>(as_large + 1) / as_number(resamples + 1);
  }
  return p;
}

void test_variable(const std::string& variable, std::size_t resamples, Analysis& analysis,
                   RowWriter& table) {
  const auto [column, is_factor] = find_variable(variable, analysis.data());
  const bool ordered = !is_factor && !column->is_text();
  if (column->is_text()) check_looks_like_categories(*column);
  Buffer<uint32_t> known = analysis.cases().positions();
  std::erase_if(known, [&, tested = column](uint32_t i) {
    return tested->is_missing(analysis.cases().rows[i]);
  });
  const Cases cases = analysis.cases().select(known);
  const std::vector<double> last_event = cases.event_times(1);
  const std::size_t plateau =
      last_event.empty() ? cases.size() : cases.count_through(last_event[0]);

  std::map<double, std::array<double, 2>> levels;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    std::array<double, 2>& sums =
        levels[column->is_text() ? column->codes[cases.rows[i]] : column->numbers[cases.rows[i]]];
    sums[0] += cases.weight[i];
    sums[1] += i >= plateau ? cases.weight[i] : 0;
  }
  std::string_view obstacle = levels.size() < 2 ? "It does not vary." : "";
  if (plateau == cases.size())
    obstacle = "The test needs events, and patients followed beyond the last of them.";
  if (!ordered && levels.size() > kMostUnorderedLevels)
    obstacle = "The test takes at most 12 unordered levels. Merge some.";
  std::array<double, 2> found{kMissing, kMissing};
  std::array<double, 2> p = found;
  if (obstacle.empty()) {
    Tally tally;
    for (const auto& [value, sums] : levels) {
      tally.patients.push_back(sums[0]);
      tally.known_cured.push_back(sums[1]);
    }
    // The mean of eta is the Kaplan-Meier plateau.
    const double eta = SurvivalCurve(cases).at(last_event[0]).estimate * cases.total_weight() /
                       std::reduce(tally.known_cured.begin(), tally.known_cured.end());
    found = departures(tally, ordered);
    found = {found[0] * eta * eta, found[1] * eta};
    p = p_values(tally, ordered, resamples, analysis.options.number(kSeed), analysis.job);
  }
  table.add({column->name, ordered ? "ordered" : "nominal", as_number(cases.size()), found[0], p[0],
             found[1], p[1], obstacle});
}

}  // namespace

Table covariate_test(Analysis& analysis) {
  const Cases& cases = analysis.cases();
  cases.require_exact_times("The covariate test");
  if (!cases.entry.empty() || !cases.unit.empty())
    fail(Fault::option,
         "The covariate test takes one row for each independent patient, so it cannot honour "
         "options entry, id or cluster.");
  const auto asked = static_cast<std::size_t>(analysis.options.number(kBootstrap));
  RowWriter table({words("variable"), words("treated_as"), "n", "cramer_von_mises",
                   "cramer_von_mises_p", "kolmogorov_smirnov", "kolmogorov_smirnov_p",
                   words("note")});
  const std::vector<std::string> variables = chosen_variables(analysis);
  for (std::size_t k = 0; k < variables.size(); ++k) {
    analysis.job.report("Testing", as_number(k) / as_number(variables.size()),
                        as_number(k + 1) / as_number(variables.size()));
    test_variable(variables[k], asked > 0 ? asked : 999, analysis, table);
  }
  return table.finish();
}

}  // namespace plateau
