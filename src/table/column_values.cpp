#include "table/column_values.hpp"

#include <algorithm>
#include <map>

namespace plateau {
namespace {

/// Age bands and stages start with digits too, but there are never this many.
constexpr std::size_t kMostCategoriesLedByDigits = 24;

/// Digits dressed in grouping marks, a sign, a percent sign or a currency: "1,234", "12 %", "$5".
bool resembles_number(std::string_view label) {
  return std::ranges::any_of(label, is_digit) &&
         label.find_first_not_of("0123456789.,' %$\u00A0\u202F\u2212\u20AC\u00A3",
                                 label.find_first_not_of("+-")) == std::string_view::npos;
}

bool starts_like_number(std::string_view label) {
  const std::size_t first = label.find_first_not_of("+-.<>=( ");
  return first != std::string_view::npos && is_digit(label[first]);
}

/// Labels are in order of first appearance, so this names the first bad row.
std::vector<double> label_values(const Column& column, std::string_view other_remedy) {
  std::vector<double> values;
  for (const std::string& label : column.labels) {
    const std::optional<double> value = parse_number(label, column.decimal_mark);
    if (!value) {
      column.fail_at(column.first_row_with(values.size()), "found ", in_quotes(label),
                     " where a number is needed. ",
                     resembles_number(label)
                         ? "Remove units and thousands separators, and use one decimal mark "
                           "(option decimal states which)"
                         : "Correct it, or leave the cell empty if the value is unknown",
                     other_remedy, ".");
    }
    values.push_back(*value);
  }
  return values;
}

bool is_mostly_numbers(const Column& column) {
  std::vector<char> is_numeric;
  std::size_t led_by_digits = 0;
  for (const std::string& label : column.labels) {
    const bool numeric = resembles_number(label) || parse_number(label, column.decimal_mark);
    is_numeric.push_back(numeric ? 1 : 0);
    led_by_digits += numeric || starts_like_number(label) ? 1U : 0U;
  }
  std::ptrdiff_t numbers_over_words = 0;
  for (const int32_t code : column.codes) {
    if (code != kMissingCode) {
      numbers_over_words += is_numeric[static_cast<std::size_t>(code)] != 0 ? 1 : -1;
    }
  }
  return numbers_over_words > 0 || led_by_digits > kMostCategoriesLedByDigits;
}

}  // namespace

Buffer<double> numerals_to_numbers(const Column& column) {
  return column.decode(label_values(column, ""));
}

void check_looks_like_categories(const Column& column) {
  const std::string if_intended =
      concat("; if the values are categories, write factor(", column.name, ")");
  if (is_mostly_numbers(column)) label_values(column, if_intended);

  if (column.labels.size() > std::max(kMostCategoriesLedByDigits, column.size() / 2)) {
    fail(Fault::data, "Column ", in_quotes(column.name), " has ", column.labels.size(),
         " different texts in ", column.size(),
         " rows, as an identifier or a date would. Leave it out of the model", if_intended, ".");
  }
  std::map<std::string, std::string_view> spellings;
  for (std::size_t code = 0; code < column.labels.size(); ++code) {
    const std::string& label = column.labels[code];
    const auto [earlier, is_new] = spellings.emplace(lower_case(trim(label)), label);
    if (!is_new) {
      column.fail_at(column.first_row_with(code), in_quotes(label), " differs from ",
                     in_quotes(earlier->second),
                     " only in letter case or spacing. Spell them alike; if they are different "
                     "categories, write factor(",
                     column.name, ").");
    }
  }
}

}  // namespace plateau
