#include "design/units.hpp"

#include <cmath>

#include "support/error.hpp"

namespace plateau {

double days_in_unit(OptionReader& options, const Option& option, std::string_view needs) {
  const std::string_view unit = options.text(option);
  const double year = options.number(kDaysPerYear);
  if (unit == "unstated") {
    fail(Fault::option, needs, " needs option ", option.name,
         ". Units are declared, never guessed: it takes ", allowed_values(option), ".");
  }
  const std::string_view fitted = options.inherited(option);
  if (&option == &kTimeUnit && fitted != kTimeUnit.default_value && fitted != unit) {
    fail(Fault::option, "Option time_unit cannot be ", unit, ": the model's times are in ", fitted,
         ". Leave it out, and give times in ", fitted, ".");
  }
  if (unit.find("day") != std::string_view::npos) return 1;
  if (unit.find("week") != std::string_view::npos) return 7;
  return unit.find("month") != std::string_view::npos ? year / 12 : year;
}

DailyRate::DailyRate(OptionReader& options)
    : unit_(options.text(kRateUnit)), days_(days_in_unit(options, kRateUnit, "A life table")) {}

double DailyRate::operator()(double value) const {
  if (unit_.starts_with("annual")) {
    const double survival = unit_ == "annual_survival" ? value : 1 - value;
    if (survival < 0) return kMissing;
    value = -std::log(std::fmax(survival, 1e-6));  // tables often close with certain death
  }
  return value >= 0 && std::isfinite(value) ? value / days_ : kMissing;
}

}  // namespace plateau
