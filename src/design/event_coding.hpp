// Which values of the event column mean an event. Nothing is guessed.
#pragma once

#include <string>
#include <vector>

#include "support/options.hpp"
#include "table/table.hpp"

namespace plateau {

inline constexpr Option kEventValues{
    .name = "event_values",
    .calls = kFitCall | kPredictCall | kAnalyseCall,
    .help =
        "Comma-separated values of the event column that mean an event. Not needed for 0/1, "
        "true/false or yes/no."};

inline constexpr Option kCensorValues{
    .name = "censor_values",
    .calls = kFitCall | kPredictCall | kAnalyseCall,
    .help =
        "Comma-separated values of the event column that mean censored. If only one of the "
        "two lists is given, all other values mean the opposite."};

class EventCoding {
 public:
  EventCoding(std::string_view event_values, std::string_view censor_values);

  /// A coding given now replaces an inherited one, whichever of the two lists each uses.
  static EventCoding read(OptionReader& options);

  /// 1 for an event, 0 for a censored row and NaN for a gap.
  Buffer<double> flags(const Column& column) const;

  /// Looks for a coding that is readable but probably not what was meant.
  void review(const Column& column, Warnings& warnings) const;

 private:
  std::optional<bool> is_event(const std::string& value) const;
  [[noreturn]] void refuse(const Column& column, std::size_t row) const;

  std::vector<std::string> event_values_;
  std::vector<std::string> censor_values_;
};

}  // namespace plateau
