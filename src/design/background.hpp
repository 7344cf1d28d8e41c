// Joins patients to a life table, by attained age, calendar year and sex.
#pragma once

#include <memory>
#include <vector>

#include "design/inputs.hpp"
#include "design/life_table.hpp"

namespace plateau {

inline constexpr Option kAge{.name = "age",
                             .calls = kFitCall | kPredictCall,
                             .default_value = "age",
                             .help = "For a life table: the column of ages at time zero."};

inline constexpr Option kAgeUnit{.name = "age_unit",
                                 .type = OptionType::choice,
                                 .calls = kFitCall | kPredictCall,
                                 .default_value = "years",
                                 .choices = std::span(kTimeUnitNames).subspan(1),
                                 .help = "The unit of that column."};

inline constexpr Option kDiagnosis{
    .name = "diagnosis",
    .calls = kFitCall | kPredictCall,
    .default_value = "diagnosis",
    .help = "For a life table with years: the column of dates, or decimal years, at time zero."};

inline constexpr Option kSex{
    .name = "sex",
    .calls = kFitCall | kPredictCall,
    .default_value = "sex",
    .help = "For a life table by sex: the column of sexes, spelt as there."};

inline constexpr Option kMortalityMultiplier{
    .name = "mortality_multiplier",
    .type = OptionType::number,
    .calls = kFitCall | kPredictCall,
    .default_value = "1",
    .minimum = 0.001,
    .maximum = 1000,
    .help = "Multiplies the expected hazard: a standardised mortality ratio."};

class Background {
 public:
  Background(std::shared_ptr<const LifeTable> table, OptionReader& options);

  /// Age, then the date of diagnosis and the sex if the table has them.
  const std::vector<Input>& inputs() const { return inputs_; }
  double years_per_age_unit() const { return days_per_age_ / days_per_year_; }
  double years_per_time_unit() const { return days_per_time_ / days_per_year_; }

 private:
  friend class LifeCourse;

  std::shared_ptr<const LifeTable> table_;
  double days_per_time_;
  double days_per_age_;
  double days_per_year_;
  double multiplier_;
  std::vector<double> year_starts_;  ///< in days
  std::vector<Input> inputs_;
};

/// One person's passage through the cells, in the model's unit of time. It remembers its place, so
/// asking in order of time is cheap. Past the table's age limit, every answer is NaN.
class LifeCourse {
 public:
  /// `person` holds a valid value for each of the background's inputs.
  LifeCourse(const Background& background, const double* person);

  double hazard(double time) { return move_to(time).hazard; }
  double cumulative_hazard(double time);

  /// The first time after `time` at which the hazard may change.
  double next_change(double time) { return move_to(time).end; }

  /// The inverse of cumulative_hazard.
  double time_at(double cumulative_hazard);

 private:
  struct Cell {
    std::size_t age = 0;
    std::size_t year = 0;
    double start = 0;
    double end = 0;
    double hazard = 0;
    double cumulative = 0;  ///< at `start`
  };

  double age_ends(std::size_t age) const;
  double year_ends(std::size_t year) const;
  void complete(Cell& cell) const;
  const Cell& move_to(double time);

  const Background* background_;
  double age_;       ///< in days, at time zero
  double date_ = 0;  ///< in days since 1970, at time zero
  std::size_t sex_ = 0;
  Cell first_;
  Cell current_;
};

}  // namespace plateau
