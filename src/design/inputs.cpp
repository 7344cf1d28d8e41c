#include "design/inputs.hpp"

#include <array>
#include <map>
#include <utility>

#include "table/column_values.hpp"
#include "table/dates.hpp"

namespace plateau {
namespace {

std::optional<double> position_of_number(const std::vector<std::string>& labels, double number) {
  std::optional<double> position;
  for (std::size_t level = 0; level < labels.size(); ++level) {
    if (parse_number(labels[level]) != number) continue;
    if (position) return std::nullopt;  // "1" and "01": the number cannot say which
    position = static_cast<double>(level);
  }
  return position;
}

/// A file whose few rows happen to hold only numerals is read as numbers, yet means the labels.
Buffer<double> levels_of_numbers(const Input& input, const Column& column) {
  std::map<double, double> known;
  Buffer<double> values = column.numbers;
  for (double& value : values) {
    if (std::isnan(value)) continue;
    const auto [entry, is_new] = known.try_emplace(value);
    if (is_new) entry->second = position_of_number(input.labels, value).value_or(kInfinity);
    value = entry->second;
  }
  return values;
}

Buffer<double> levels_of_labels(const Input& input, const Column& column) {
  std::vector<double> by_code;
  by_code.reserve(column.labels.size());
  for (const std::string& label : column.labels) {
    by_code.push_back(input.level_value(label, column.decimal_mark).value_or(kInfinity));
  }
  return column.decode(by_code);
}

}  // namespace

std::string_view status_name(RowStatus status) {
  constexpr std::array<std::string_view, 8> kNames{"ok",
                                                   "outside_range",
                                                   "beyond_follow_up",
                                                   "not_reached",
                                                   "not_identified",
                                                   "missing_value",
                                                   "unknown_level",
                                                   "invalid_value"};
  return kNames[static_cast<std::size_t>(status)];
}

RowStatus Input::check(double value) const {
  if (std::isnan(value)) return RowStatus::missing_value;
  if (levels.empty()) {
    if (value >= minimum && value <= maximum) return RowStatus::ok;
    return range_is_binding || std::isinf(value) ? RowStatus::invalid_value
                                                 : RowStatus::outside_range;
  }
  const bool known = labels.empty() ? std::ranges::find(levels, value) != levels.end()
                                    : value >= 0 && value < static_cast<double>(labels.size()) &&
                                          static_cast<double>(static_cast<int>(value)) == value;
  return known ? RowStatus::ok : RowStatus::unknown_level;
}

std::string Input::level_name(std::size_t level) const {
  return labels.empty() ? format_number(levels[level]) : labels[level];
}

std::vector<std::string> Input::level_names() const {
  std::vector<std::string> names(levels.size());
  for (std::size_t level = 0; level < names.size(); ++level) names[level] = level_name(level);
  return names;
}

std::optional<double> Input::level_value(std::string_view label, char decimal_mark) const {
  const auto found = std::ranges::find_if(labels, [&](const std::string& known) {
    return spelling == Spelling::any_case ? equal_ignoring_case(known, label) : known == label;
  });
  if (found != labels.end()) return static_cast<double>(found - labels.begin());
  const std::optional<double> number = parse_number(label, decimal_mark);
  if (!number) return std::nullopt;
  if (!labels.empty()) return position_of_number(labels, *number);
  return std::ranges::find(levels, *number) != levels.end() ? number : std::nullopt;
}

void InputColumns::bind(std::size_t index, const Column& column, Buffer<double> values) {
  sources_[index] = &column;
  values_[index] = converted_.emplace_back(std::move(values)).data();
}

void InputColumns::bind(std::size_t index, const Input& input, const Column& column) {
  if (input.spelling == Spelling::date) {
    bind(index, column, decimal_years(column));
  } else if (column.is_text()) {
    bind(index, column,
         input.levels.empty() ? numerals_to_numbers(column) : levels_of_labels(input, column));
  } else if (!input.labels.empty()) {
    bind(index, column, levels_of_numbers(input, column));
  } else {
    sources_[index] = &column;
    values_[index] = column.numbers.data();
  }
}

}  // namespace plateau
