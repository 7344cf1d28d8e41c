#include "evaluation/cohort.hpp"

#include <numeric>
#include <set>

#include "support/random.hpp"
#include "table/categories.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostCodes = 9;
constexpr std::size_t kMostDefaultLevels = 50;
constexpr std::array kQuartiles{0.25, 0.5, 0.75};

/// A few whole numbers are taken for codes, such as a stage.
bool looks_coded(const Column& column) {
  std::set<double> seen;
  return std::ranges::all_of(column.numbers, [&](double x) {
    if (!std::isnan(x)) seen.insert(x);
    return !(x > std::floor(x)) && seen.size() <= kMostCodes;
  });
}

/// Words that differ from row to row name patients, and must not be listed unasked.
bool looks_like_names(const Column& column) {
  const auto words = std::ranges::count_if(column.labels, [&](const std::string& label) {
    return !parse_number(label, column.decimal_mark);
  });
  return static_cast<std::size_t>(words) >
         std::min(kMostDefaultLevels, std::max<std::size_t>(2, column.size() / 2));
}

/// Which column of figures each row goes to, besides that of the whole cohort.
struct Membership {
  Buffer<double> weights;
  Buffer<int32_t> groups;
  std::size_t group_count = 0;

  template <class Visit>
  void for_each_column_of(std::size_t row, Visit visit) const {
    if (!(weights[row] > 0)) return;
    visit(0, weights[row]);
    if (groups[row] != kMissingCode) visit(static_cast<std::size_t>(groups[row]) + 1, weights[row]);
  }
};

Characteristic count_levels(const Column& column, const Membership& members, double seed) {
  const Categories levels = sorted_categories(column, kMaxLevels, "a cohort table");
  Characteristic result{column.name, levels.labels, Matrix(levels.count, members.group_count + 1)};
  result.known.resize(members.group_count + 1);
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (column.is_missing(row)) continue;
    members.for_each_column_of(row, [&](std::size_t j, double weight) {
      result.counts(static_cast<std::size_t>(levels.codes[row]), j) += weight;
      result.known[j] += weight;
    });
  }
  Matrix by_group(levels.count, members.group_count);
  std::ranges::copy(result.counts.values().subspan(levels.count), by_group.values().begin());
  result.test = test_counts(by_group, seed);
  return result;
}

Characteristic measure_spread(const Column& column, const Membership& members) {
  std::vector<std::vector<WeightedValue>> samples(members.group_count + 1);
  Characteristic result{.name = column.name,
                        .quartiles = Matrix(kQuartiles.size(), samples.size()),
                        .known = std::vector<double>(samples.size())};
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (column.is_missing(row)) continue;
    members.for_each_column_of(row, [&](std::size_t j, double weight) {
      samples[j].push_back({column.numbers[row], weight});
      result.known[j] += weight;
    });
  }
  std::ranges::fill(result.quartiles.values(), kMissing);
  for (std::size_t j = 0; j < samples.size(); ++j) {
    if (!samples[j].empty())
      std::ranges::copy(weighted_quantiles(samples[j], kQuartiles),
                        result.quartiles.column(j).begin());
  }
  samples.erase(samples.begin());
  result.test = kruskal_wallis(samples);
  return result;
}

bool is_factor_in_model(const Analysis& analysis, const Column& column) {
  return analysis.has_model() &&
         std::ranges::any_of(analysis.model().encoding.inputs, [&](const Input& input) {
           return !input.levels.empty() && equal_ignoring_case(input.name, column.name);
         });
}

}  // namespace

std::vector<std::string> chosen_variables(Analysis& analysis) {
  if (analysis.options.is_set(kVariables)) return split_list(analysis.options.text(kVariables));
  std::vector<std::string> names;
  if (analysis.has_model()) {
    for (const Input& input : analysis.model().encoding.inputs) names.push_back(input.name);
    return names;
  }
  std::set<const Column*> outcomes;
  for (const Option* option :
       {&kTime, &kEvent, &kWeight, &kEntry, &kTimeUpper, &kCluster, &kId, &kExpectedHazard}) {
    outcomes.insert(analysis.data().find(analysis.options.text(*option)));
  }
  for (const Column& column : analysis.data().columns()) {
    if (!outcomes.contains(&column) && !looks_like_names(column)) names.push_back(column.name);
  }
  return names;
}

std::pair<const Column*, bool> find_variable(std::string_view item, const Table& data) {
  const bool as_factor =
      data.find(item) == nullptr && item.starts_with("factor(") && item.ends_with(')');
  return {&data.at(as_factor ? trim(item.substr(7, item.size() - 8)) : item, "option variables"),
          as_factor};
}

Cohort describe_cohort(Analysis& analysis) {
  const Table& data = analysis.data();
  const std::string_view weight = analysis.options.text(kWeight);
  const std::string_view by = analysis.options.text(kBy);
  Membership members{Buffer<double>(data.row_count(), 1.0),
                     Buffer<int32_t>(data.row_count(), kMissingCode)};
  if (!weight.empty())
    std::ranges::copy(non_negative_numbers(data, weight, kWeight).values(),
                      members.weights.begin());
  if (analysis.has_model() && analysis.model().has_start_stop_rows())
    members.weights = analysis.cases().weights_of_first_rows(data.row_count());
  Cohort cohort{{"Overall"}, {}};
  const Column* grouping = by.empty() ? nullptr : &data.at(by, "option by");
  if (grouping != nullptr) {
    Categories groups = sorted_categories(*grouping, kMaxGroups, "option by");
    cohort.groups.insert(cohort.groups.end(), groups.labels.begin(), groups.labels.end());
    members.groups = std::move(groups.codes);
    members.group_count = groups.count;
  }
  cohort.sizes.resize(cohort.groups.size());
  for (std::size_t row = 0; row < data.row_count(); ++row) {
    members.for_each_column_of(
        row, [&](std::size_t j, double its_weight) { cohort.sizes[j] += its_weight; });
  }

  const std::vector<std::string> names = chosen_variables(analysis);
  for (const std::string_view name : names) {
    analysis.job.report("Describing",
                        as_number(cohort.characteristics.size()) / as_number(names.size()));
    const auto [found, as_factor] = find_variable(name, data);
    const Column& column = *found;
    if (&column == grouping) continue;
    const bool has_levels = as_factor || column.is_text() || is_factor_in_model(analysis, column) ||
                            looks_coded(column);
    cohort.characteristics.push_back(
        has_levels ? count_levels(column, members, analysis.options.number(kSeed))
                   : measure_spread(column, members));
  }
  return cohort;
}

Table cohort_figures(Analysis& analysis) {
  const Cohort cohort = describe_cohort(analysis);
  RowWriter table({words("variable"), words("level"), words("group"), "n", "percent", "median",
                   "lower_quartile", "upper_quartile", "unknown", words("test"), "statistic", "p"});
  for (const Characteristic& c : cohort.characteristics) {
    for (std::size_t j = 0; j < cohort.groups.size(); ++j) {
      const auto add = [&](std::string_view level, double n, double percent,
                           std::span<const double> quartiles) {
        table.add({c.name, level, cohort.groups[j], n, percent, quartiles[1], quartiles[0],
                   quartiles[2], cohort.sizes[j] - c.known[j], c.test.name, c.test.statistic,
                   c.test.p});
      };
      const std::array none{kMissing, kMissing, kMissing};
      if (c.levels.empty())
        add("", c.known[j], kMissing, c.quartiles.rows() > 0 ? c.quartiles.column(j) : none);
      for (std::size_t i = 0; i < c.levels.size(); ++i)
        add(c.levels[i], c.counts(i, j), 100 * c.counts(i, j) / c.known[j], none);
    }
  }
  return table.finish();
}

}  // namespace plateau
