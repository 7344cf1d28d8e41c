#include "design/background.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "table/dates.hpp"

namespace plateau {
namespace {

constexpr double kOldestPatient = 125;

/// An age or date within this many days of a cell's start is in that cell, whatever the rounding.
constexpr double kSlack = 1e-7;

std::size_t cell_holding(std::span<const double> starts, double value) {
  const auto after = std::ranges::upper_bound(starts, value) - starts.begin();
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - 1, 0));
}

}  // namespace

Background::Background(std::shared_ptr<const LifeTable> table, OptionReader& options)
    : table_(std::move(table)),
      days_per_time_(days_in_unit(options, kTimeUnit, "A life table")),
      days_per_age_(days_in_unit(options, kAgeUnit, "A life table")),
      days_per_year_(options.number(kDaysPerYear)),
      multiplier_(options.number(kMortalityMultiplier)) {
  inputs_.push_back(
      {.name = std::string(options.text(kAge)),
       .minimum = table_->ages.front() / years_per_age_unit(),
       .maximum = std::min(kOldestPatient, table_->age_limit()) / years_per_age_unit(),
       .range_is_binding = true});
  for (const double year : table_->years) year_starts_.push_back(days_from_decimal_year(year));
  if (!table_->years.empty()) {
    inputs_.push_back({.name = std::string(options.text(kDiagnosis)),
                       .minimum = table_->years.front(),
                       .maximum = 3000,
                       .range_is_binding = true,
                       .spelling = Spelling::date});
  }
  if (!table_->sexes.empty()) {
    Input sex{.name = std::string(options.text(kSex)),
              .labels = table_->sexes,
              .spelling = Spelling::any_case};
    sex.levels.resize(sex.labels.size());
    std::iota(sex.levels.begin(), sex.levels.end(), 0.0);
    inputs_.push_back(std::move(sex));
  }
}

LifeCourse::LifeCourse(const Background& background, const double* person)
    : background_(&background), age_(person[0] * background.days_per_age_) {
  const LifeTable& table = *background.table_;
  if (!table.years.empty()) date_ = days_from_decimal_year(person[1]);
  if (!table.sexes.empty()) sex_ = static_cast<std::size_t>(person[background.inputs_.size() - 1]);
  first_.age = cell_holding(table.ages, (age_ + kSlack) / background.days_per_year_);
  first_.year = cell_holding(background.year_starts_, date_ + kSlack);
  complete(first_);
  current_ = first_;
}

double LifeCourse::age_ends(std::size_t age) const {
  const LifeTable& table = *background_->table_;
  if (age == table.ages.size()) return kInfinity;
  const double next = age + 1 < table.ages.size() ? table.ages[age + 1] : table.age_limit();
  return (next * background_->days_per_year_ - kSlack - age_) / background_->days_per_time_;
}

double LifeCourse::year_ends(std::size_t year) const {
  const std::vector<double>& starts = background_->year_starts_;
  if (year + 1 >= starts.size()) return kInfinity;
  return (starts[year + 1] - kSlack - date_) / background_->days_per_time_;
}

void LifeCourse::complete(Cell& cell) const {
  const LifeTable& table = *background_->table_;
  cell.end = std::min(age_ends(cell.age), year_ends(cell.year));
  if (cell.age == table.ages.size()) {
    cell.hazard = kMissing;
    return;
  }
  cell.hazard = table.daily_hazards[table.position(cell.age, cell.year, sex_)] *
                background_->days_per_time_ * background_->multiplier_;
}

const LifeCourse::Cell& LifeCourse::move_to(double time) {
  Cell& cell = current_;
  if (time < cell.start) cell = first_;
  while (time >= cell.end && cell.end < kInfinity) {
    cell.cumulative += cell.hazard * (cell.end - cell.start);
    cell.start = cell.end;
    if (age_ends(cell.age) <= cell.start) ++cell.age;
    if (year_ends(cell.year) <= cell.start) ++cell.year;
    complete(cell);
  }
  return cell;
}

double LifeCourse::cumulative_hazard(double time) {
  const Cell& cell = move_to(time);
  return cell.cumulative + cell.hazard * (time - cell.start);
}

double LifeCourse::time_at(double cumulative_hazard) {
  for (const Cell* cell = &move_to(0);; cell = &move_to(cell->end)) {
    const double time = cell->start + (cumulative_hazard - cell->cumulative) / cell->hazard;
    if (!(time > cell->end)) return time;
  }
}

}  // namespace plateau
