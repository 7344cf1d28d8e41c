// Declared units of time.
#pragma once

#include <array>
#include <string_view>

#include "support/options.hpp"

namespace plateau {

inline constexpr std::array<std::string_view, 5> kTimeUnitNames{"unstated", "days", "weeks",
                                                                "months", "years"};

inline constexpr Option kTimeUnit{
    .name = "time_unit",
    .type = OptionType::choice,
    .calls = kFitCall | kPredictCall,
    .default_value = "unstated",
    .choices = kTimeUnitNames,
    .help = "The unit of the times. Life tables and life-years need it."};

inline constexpr Option kDaysPerYear{.name = "days_per_year",
                                     .type = OptionType::number,
                                     .calls = kFitCall | kPredictCall,
                                     .default_value = "365.25",
                                     .minimum = 360,
                                     .maximum = 366,
                                     .help = "The length of a year. A month is a twelfth of it."};

inline constexpr std::array<std::string_view, 7> kRateUnitNames{
    "unstated",           "per_day",        "per_week", "per_month", "per_year",
    "annual_probability", "annual_survival"};

inline constexpr Option kRateUnit{
    .name = "rate_unit",
    .type = OptionType::choice,
    .calls = kFitCall | kPredictCall,
    .default_value = "unstated",
    .choices = kRateUnitNames,
    .help =
        "What the life table or the expected_hazard column holds. A life table needs it; an "
        "unstated column is a hazard per unit of time."};

/// The days in the unit that `option` names. Fails if it is unstated, saying who `needs` it.
double days_in_unit(OptionReader& options, const Option& option, std::string_view needs);

/// Turns a value in option rate_unit into a hazard per day; NaN if it cannot be one.
class DailyRate {
 public:
  explicit DailyRate(OptionReader& options);
  double operator()(double value) const;

 private:
  std::string_view unit_;
  double days_;
};

}  // namespace plateau
