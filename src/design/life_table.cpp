#include "design/life_table.hpp"

#include <algorithm>
#include <cmath>

#include "table/column_values.hpp"
#include "table/csv_reader.hpp"

namespace plateau {
namespace {

constexpr double kOldestAge = 150;

/// Stata's population files call these _age, _year and _sex.
const Column* key_column(const Table& table, const std::string& name) {
  const Column* column = table.find(name);
  return column != nullptr ? column : table.find(concat("_", name));
}

const Column& rate_column(const Table& table, std::string_view chosen) {
  if (!chosen.empty()) return table.at(chosen, "option life_table_rate");
  std::vector<std::string> others;
  for (const Column& column : table.columns()) {
    const auto is_it = [&](const char* key) { return key_column(table, key) == &column; };
    if (!is_it("age") && !is_it("year") && !is_it("sex")) others.push_back(column.name);
  }
  if (others.size() != 1) {
    fail(Fault::data, "Besides age, year and sex it has ",
         others.empty() ? "no column" : join(others),
         ". Name its column of rates with option life_table_rate.");
  }
  return *table.find(others[0]);
}

/// Each row's key as a number, where "110+" is 110.
Buffer<double> key_values(Column column, double least, double greatest) {
  for (std::string& label : column.labels) {
    if (label.ends_with('+')) label.pop_back();
  }
  Buffer<double> values = column.is_text() ? numerals_to_numbers(column) : column.numbers;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!(values[row] >= least && values[row] <= greatest)) {
      column.fail_at(row, "found ", in_quotes(column.cell_text(row)),
                     ", but it must be in years, from ", least, " to ", greatest, ".");
    }
  }
  return values;
}

/// Sets `distinct` to the sorted distinct keys, and returns each row's position among them.
template <class Keys, class Key>
std::vector<std::size_t> index_keys(const Keys& keys, std::size_t rows,
                                    std::vector<Key>& distinct) {
  distinct.assign(keys.begin(), keys.end());
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  std::vector<std::size_t> positions(rows);
  for (std::size_t row = 0; row < keys.size(); ++row) {
    positions[row] =
        static_cast<std::size_t>(std::ranges::lower_bound(distinct, keys[row]) - distinct.begin());
  }
  return positions;
}

std::string cell_name(const LifeTable& table, std::size_t position) {
  std::string name = concat("age ", table.ages[position % table.ages.size()]);
  position /= table.ages.size();
  if (!table.years.empty()) name += concat(", year ", table.years[position % table.years.size()]);
  position /= std::max<std::size_t>(table.years.size(), 1);
  return table.sexes.empty() ? name : concat(name, ", sex ", table.sexes[position]);
}

/// A whole age or year that is absent leaves no empty cell, only a step twice as long as those
/// around it.
void check_even_steps(const std::vector<double>& keys, std::string_view name) {
  const auto step = [&](std::size_t k) {
    return k >= 1 && k < keys.size() ? keys[k] - keys[k - 1] : 0;
  };
  for (std::size_t k = 1; k < keys.size(); ++k) {
    if (std::max(step(k - 1), step(k + 1)) == 1 && step(k) > 1 && k + 1 < keys.size()) {
      fail(Fault::data, "It has no rows for ", name, " ", keys[k - 1] + 1, ". Add them.");
    }
  }
}

/// In every recorded population, between 0.2% and 20% of 65-year-olds die in a year.
void check_plausible(const LifeTable& table, std::string_view unit) {
  const auto above = std::ranges::upper_bound(table.ages, 65.0);
  if (above == table.ages.begin() || *(above - 1) < 55) return;
  const std::size_t cell = table.position(static_cast<std::size_t>(above - table.ages.begin()) - 1,
                                          std::max<std::size_t>(table.years.size(), 1) - 1, 0);
  const double yearly = 365.25 * table.daily_hazards[cell];
  if (yearly < 0.002 || yearly > 0.2) {
    fail(Fault::data, "Read as ", unit, ", it gives an implausible hazard of ",
         format_rounded(yearly, 3), " a year at ", cell_name(table, cell),
         ". Check option rate_unit.");
  }
}

LifeTable from_table(const Table& table, std::string_view rate_name, const DailyRate& daily) {
  const Column* age = key_column(table, "age");
  if (age == nullptr || table.row_count() == 0)
    fail(Fault::data, "It needs a column named age, and some rows.");
  const Column* year = key_column(table, "year");
  const Column* sex = key_column(table, "sex");
  const ColumnNumbers rates(rate_column(table, rate_name));
  const std::size_t rows = table.row_count();
  std::vector<std::string> sex_keys;
  for (std::size_t row = 0; sex != nullptr && row < rows; ++row)
    sex_keys.push_back(lower_case(sex->cell_text(row)));

  LifeTable result;
  const auto ages = index_keys(key_values(*age, 0, kOldestAge), rows, result.ages);
  const auto years = index_keys(year == nullptr ? Buffer<double>() : key_values(*year, 1000, 3000),
                                rows, result.years);
  const auto sexes = index_keys(sex_keys, rows, result.sexes);
  check_even_steps(result.ages, "age");
  check_even_steps(result.years, "year");

  // With fewer rows than cells, one of the first rows + 1 is empty, so no more need be held.
  result.daily_hazards.assign(std::min(result.cell_count(), rows + 1), kMissing);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t cell = result.position(ages[row], years[row], sexes[row]);
    if (cell >= result.daily_hazards.size()) continue;
    const bool repeated = !std::isnan(result.daily_hazards[cell]);
    result.daily_hazards[cell] = daily(rates.values()[row]);
    if (repeated || std::isnan(result.daily_hazards[cell])) {
      rates.column().fail_at(row, repeated ? "a second rate for " : "no usable rate for ",
                             cell_name(result, cell), ". Give each cell exactly one.");
    }
  }
  const auto empty =
      std::ranges::find_if(result.daily_hazards, [](double x) { return std::isnan(x); });
  if (empty != result.daily_hazards.end()) {
    fail(Fault::data, "It has no cell for ",
         cell_name(result, static_cast<std::size_t>(empty - result.daily_hazards.begin())),
         ". Add that row.");
  }
  return result;
}

}  // namespace

LifeTable LifeTable::read(OptionReader& options) {
  const DailyRate daily(options);
  const std::string path(options.text(kLifeTable));
  try {
    const std::shared_ptr<const Table> given = options.table(kLifeTable);
    const std::string_view rate_name = options.text(kLifeTableRate);
    LifeTable table = given ? from_table(*given, rate_name, daily)
                            : from_table(read_csv(path, {}), rate_name, daily);
    check_plausible(table, options.text(kRateUnit));
    return table;
  } catch (const Error& error) {
    fail(error.fault(), "The life table cannot be used. ", error.what());
  }
}

Document LifeTable::save() const {
  return Document::Fields{{"ages", Document::of_numbers(ages)},
                          {"years", Document::of_numbers(years)},
                          {"sexes", sexes},
                          {"daily_hazards", Document::of_numbers(daily_hazards)}};
}

LifeTable LifeTable::load(const Document& saved) {
  LifeTable table{saved["ages"].numbers(), saved["years"].numbers(), saved["sexes"].texts(), {}};
  table.daily_hazards = saved["daily_hazards"].numbers(table.cell_count());
  require_sound(
      !table.ages.empty() &&
          std::ranges::all_of(table.years, [](double year) { return std::abs(year) <= 3000; }),
      "its life table is malformed");
  return table;
}

}  // namespace plateau
