#include "design/event_coding.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace plateau {
namespace {

/// One spelling for "Dead" and "dead", and for "1" and "1.0".
std::string canonical(std::string_view value, char decimal_mark = '.') {
  const std::optional<double> number = parse_number(value, decimal_mark);
  return number ? format_number(*number) : lower_case(trim(value));
}

std::vector<std::string> canonical_list(std::string_view list) {
  std::vector<std::string> values = split_list(list);
  for (std::string& value : values) value = canonical(value);
  return values;
}

bool contains(const std::vector<std::string>& values, const std::string& value) {
  return std::ranges::find(values, value) != values.end();
}

/// Rows per distinct value, keyed by the value's text.
std::map<std::string, std::size_t> count_values(const Column& column) {
  std::map<double, std::pair<std::size_t, std::size_t>> first_row_and_count;
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (column.is_missing(row)) continue;
    const double key = column.is_text() ? column.codes[row] : column.numbers[row];
    ++first_row_and_count.try_emplace(key, row, 0).first->second.second;
  }
  std::map<std::string, std::size_t> counts;
  for (const auto& [key, seen] : first_row_and_count) {
    counts[column.cell_text(seen.first)] += seen.second;
  }
  return counts;
}

std::string describe(const std::map<std::string, std::size_t>& counts) {
  std::vector<std::string> items;
  items.reserve(counts.size());
  for (const auto& [value, count] : counts) {
    items.push_back(concat(in_quotes(value), " (", count, count == 1 ? " row)" : " rows)"));
  }
  return join(items);
}

}  // namespace

EventCoding::EventCoding(std::string_view event_values, std::string_view censor_values)
    : event_values_(canonical_list(event_values)), censor_values_(canonical_list(censor_values)) {
  for (const std::string& value : event_values_) {
    if (contains(censor_values_, value)) {
      fail(Fault::option, "Options event_values and censor_values both list ", in_quotes(value),
           ". Keep it in one.");
    }
  }
}

std::optional<bool> EventCoding::is_event(const std::string& value) const {
  if (event_values_.empty() && censor_values_.empty()) return parse_boolean(value);
  if (contains(event_values_, value)) return true;
  if (contains(censor_values_, value)) return false;
  if (event_values_.empty() || censor_values_.empty()) return event_values_.empty();
  return std::nullopt;
}

EventCoding EventCoding::read(OptionReader& options) {
  const bool given = options.is_set(kEventValues) || options.is_set(kCensorValues);
  const auto list = [&](const Option& option) {
    return given && !options.is_set(option) ? "" : options.text(option);
  };
  return {list(kEventValues), list(kCensorValues)};
}

Buffer<double> EventCoding::flags(const Column& column) const {
  constexpr double kUndeclared = -1;
  const auto flag_of = [&](const std::string& value) {
    const std::optional<bool> event = is_event(canonical(value, column.decimal_mark));
    return event ? static_cast<double>(*event) : kUndeclared;
  };
  Buffer<double> result;
  if (column.is_text()) {
    std::vector<double> by_code(column.labels.size());
    std::ranges::transform(column.labels, by_code.begin(), flag_of);
    result = column.decode(by_code);
  } else {
    const double of_zero = flag_of("0");
    const double of_one = flag_of("1");
    std::map<double, double> of_others;
    result.resize(column.size());
    std::ranges::transform(column.numbers, result.begin(), [&](double value) {
      if (value * (1 - value) == 0) return of_zero + value * (of_one - of_zero);
      if (std::isnan(value)) return value;
      const auto [entry, is_new] = of_others.try_emplace(value);
      if (is_new) entry->second = flag_of(format_number(value));
      return entry->second;
    });
  }
  const auto undeclared = std::ranges::find(result, kUndeclared);
  if (undeclared != result.end())
    refuse(column, static_cast<std::size_t>(undeclared - result.begin()));
  return result;
}

void EventCoding::refuse(const Column& column, std::size_t row) const {
  column.fail_at(row, "found ", in_quotes(column.cell_text(row)),
                 event_values_.empty() ? ", but an event flag is 0/1, true/false or yes/no"
                                       : ", which neither event_values nor censor_values lists",
                 ". The column holds ", describe(count_values(column)),
                 ". Say what they mean with option event_values or censor_values.");
}

void EventCoding::review(const Column& column, Warnings& warnings) const {
  if (event_values_.empty() && censor_values_.empty()) {
    if (contains({"cnsr", "censor", "censored", "censoring"}, lower_case(column.name))) {
      warnings.push_back(
          {"censoring_flag",
           concat(
               "The event column is named ", in_quotes(column.name),
               ", yet 1 was read as an event. If 1 means censored there, set event_values to 0.")});
    }
    return;
  }
  if (!event_values_.empty() && !censor_values_.empty()) return;

  const bool events_listed = censor_values_.empty();
  const std::string_view option = events_listed ? kEventValues.name : kCensorValues.name;
  const std::map<std::string, std::size_t> counts = count_values(column);
  std::map<std::string, std::size_t> unlisted = counts;
  std::erase_if(unlisted, [&](const auto& entry) {
    return is_event(canonical(entry.first, column.decimal_mark)) == events_listed;
  });
  if (unlisted.size() == counts.size()) {
    fail(Fault::data, "Column ", in_quotes(column.name), " holds none of the values in option ",
         option, ". It holds ", describe(counts), ".");
  }
  if (unlisted.size() > 1) {
    warnings.push_back(
        {"mixed_event_codes",
         concat("Option ", option, " leaves several values of ", in_quotes(column.name),
                " to mean ", events_listed ? "censored: " : "an event: ", describe(unlisted),
                ". Give both lists to confirm that.")});
  }
}

}  // namespace plateau
