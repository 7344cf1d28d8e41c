#include "support/options.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"

namespace plateau {
namespace {

std::vector<std::string> choice_names(const Option& option) {
  return {option.choices.begin(), option.choices.end()};
}

std::optional<std::string> canonical_number(const Option& option, std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value || std::isnan(*value) || *value < option.minimum || *value > option.maximum) {
    return std::nullopt;
  }
  if (option.type == OptionType::integer && *value != std::trunc(*value)) return std::nullopt;
  return format_number(*value);
}

std::optional<std::string> canonical_numbers(const Option& option, std::string_view text) {
  std::string list;
  for (const std::string& item : split_list(text)) {
    const std::optional<std::string> number = canonical_number(option, item);
    if (!number) return std::nullopt;
    list += concat(list.empty() ? "" : ",", *number);
  }
  return list;
}

std::optional<std::string> canonical_value(const Option& option, std::string_view text) {
  switch (option.type) {
    case OptionType::text:
    case OptionType::table:
      return std::string(text);
    case OptionType::choice:
      if (std::ranges::count(option.choices, lower_case(text)) == 0) return std::nullopt;
      return lower_case(text);
    case OptionType::boolean:
      if (const auto flag = parse_boolean(text)) return *flag ? "true" : "false";
      return std::nullopt;
    case OptionType::numbers:
      return canonical_numbers(option, text);
    default:
      return canonical_number(option, text);
  }
}

std::string allowed_range(const Option& option) {
  if (option.minimum == option.maximum) return concat(" equal to ", option.minimum);
  if (option.maximum < kInfinity) return concat(" from ", option.minimum, " to ", option.maximum);
  if (option.minimum > -kInfinity) return concat(" from ", option.minimum, " up");
  return "";
}

}  // namespace

std::string allowed_values(const Option& option) {
  switch (option.type) {
    case OptionType::text:
      return "text";
    case OptionType::table:
      return "a table or a CSV path";
    case OptionType::choice:
      return concat(option.choices.size() > 1 ? "one of " : "",
                    join(choice_names(option), option.choices.size()));
    case OptionType::boolean:
      return "true or false";
    case OptionType::integer:
      return "a whole number" + allowed_range(option);
    case OptionType::number:
      return "a number" + allowed_range(option);
    default:
      return "comma-separated numbers" + allowed_range(option);
  }
}

void Options::set(const Option& option, std::string_view value) {
  if (!is_utf8(value)) fail(Fault::option, "The value of option ", option.name, " is not UTF-8.");
  value = trim(value);
  const std::optional<std::string> canonical =
      value.empty() ? std::string(option.default_value) : canonical_value(option, value);
  if (!canonical) {
    const std::string hint =
        option.choices.size() > 1
            ? concat(" Did you mean ", nearest_name(value, choice_names(option)), "?")
            : "";
    fail(Fault::option, "Option ", option.name, " cannot be ", in_quotes(value), ": it takes ",
         allowed_values(option), ".", hint);
  }
  const std::string name(option.name);
  tables.erase(name);
  at_default.erase(name);
  if (value.empty()) {
    values.erase(name);
    return;
  }
  values[name] = *canonical;
  if (*canonical == option.default_value) at_default.insert(name);
}

void Options::set_table(const Option& option, std::shared_ptr<const Table> table) {
  if (option.type != OptionType::table)
    fail(Fault::option, "Option ", option.name, " does not take a table.");
  set(option, "a table");
  tables[std::string(option.name)] = std::move(table);
}

std::string_view OptionReader::text(const Option& option) {
  for (const OptionValues* values : {&options_->values, inherited_}) {
    if (values == nullptr) continue;
    if (const auto found = values->find(option.name); found != values->end()) {
      read_.insert(option.name);
      return found->second;
    }
  }
  return option.default_value;
}

std::string_view OptionReader::inherited(const Option& option) const {
  const bool is_inherited = inherited_ != nullptr && inherited_->contains(option.name);
  return is_inherited ? inherited_->find(option.name)->second : option.default_value;
}

std::shared_ptr<const Table> OptionReader::table(const Option& option) {
  text(option);
  const auto found = options_->tables.find(option.name);
  return found == options_->tables.end() ? nullptr : found->second;
}

double OptionReader::number(const Option& option) {
  return parse_number(text(option)).value_or(kMissing);
}

std::vector<double> OptionReader::numbers(const Option& option) {
  std::vector<double> result;
  for (const std::string& item : split_list(text(option))) {
    result.push_back(parse_number(item).value_or(kMissing));
  }
  return result;
}

std::size_t OptionReader::choice_index(const Option& option) {
  const auto found = std::ranges::find(option.choices, text(option));
  return static_cast<std::size_t>(found - option.choices.begin());
}

void OptionReader::refuse_unread(std::string_view reader) const {
  for (const auto& [name, value] : options_->values) {
    const bool is_inherited = inherited_ != nullptr && inherited_->contains(name);
    const bool asks_nothing =
        is_inherited ? inherited_->at(name) == value : options_->at_default.contains(name);
    if (!read_.contains(name) && !asks_nothing) {
      fail(Fault::option, "Option ", name, " (set to ", in_quotes(value), ") does not apply to ",
           reader, ". Leave it out.");
    }
  }
}

}  // namespace plateau
