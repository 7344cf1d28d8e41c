#include "table/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

namespace plateau {
namespace {

namespace chrono = std::chrono;

constexpr double kFirstYear = 1000;
constexpr double kLastYear = 3000;

double days_to(chrono::year_month_day date) {
  return static_cast<double>(chrono::sys_days(date).time_since_epoch().count());
}

double days_to_new_year(int year) { return days_to(chrono::year(year) / 1 / 1); }

/// NaN if there is no such date.
double decimal_year(double year, double month, double day) {
  if (!(year >= kFirstYear && year <= kLastYear && month <= 12 && day <= 31)) return kMissing;
  const auto whole = static_cast<int>(year);
  const auto date = chrono::year(whole) / static_cast<int>(month) / static_cast<int>(day);
  const double start = days_to_new_year(whole);
  return date.ok() ? year + (days_to(date) - start) / (days_to_new_year(whole + 1) - start)
                   : kMissing;
}

double from_number(double number) {
  if (number >= kFirstYear && number <= kLastYear) return number;
  if (number != std::floor(number)) return kMissing;
  return decimal_year(std::floor(number / 1e4), std::fmod(std::floor(number / 100), 100),
                      std::fmod(number, 100));
}

/// A date's two possible readings. They are the same where its spelling leaves no doubt.
struct Readings {
  double day_first = kMissing;
  double month_first = kMissing;
};

/// The first three runs of digits or letters; a time of day may follow them.
std::vector<std::string> date_parts(const std::string& text) {
  std::vector<std::string> parts;
  int last_kind = 0;
  for (const char c : lower_case(text)) {
    const int kind = is_digit(c) ? 1 : 2 * static_cast<int>(c >= 'a' && c <= 'z');
    if (kind != 0 && kind != last_kind) parts.emplace_back();
    if (kind != 0) parts.back() += c;
    last_kind = kind;
  }
  parts.resize(3);
  return parts;
}

Readings read_date(const std::string& text, char decimal_mark) {
  constexpr std::array<std::string_view, 12> kMonths{"jan", "feb", "mar", "apr", "may", "jun",
                                                     "jul", "aug", "sep", "oct", "nov", "dec"};
  const auto certain = [](double year) { return Readings{year, year}; };
  if (const auto number = parse_number(text, decimal_mark)) return certain(from_number(*number));
  const std::vector<std::string> parts = date_parts(text);
  std::array<double, 3> values{};
  std::size_t named_month = parts.size();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto* month = std::ranges::find(kMonths, std::string_view(parts[i]).substr(0, 3));
    if (month != kMonths.end()) named_month = i;
    values[i] = month != kMonths.end() ? static_cast<double>(month - kMonths.begin() + 1)
                                       : parse_number(parts[i]).value_or(kMissing);
  }
  if (parts[0].size() == 4 && named_month != 0)
    return certain(decimal_year(values[0], values[1], values[2]));
  const Readings both{decimal_year(values[2], values[1], values[0]),
                      decimal_year(values[2], values[0], values[1])};
  if (named_month == 0) return certain(both.month_first);
  const bool dotted = std::ranges::count(text, '.') == 2;  // only day-first countries write so
  return named_month == 1 || dotted ? certain(both.day_first) : both;
}

std::vector<double> label_years(const Column& column) {
  std::vector<Readings> all;
  all.reserve(column.labels.size());
  for (const std::string& label : column.labels)
    all.push_back(read_date(label, column.decimal_mark));
  const auto failures = [&](double Readings::* order) {
    return std::ranges::count_if(all,
                                 [&](const Readings& date) { return std::isnan(date.*order); });
  };
  const auto day_failures = failures(&Readings::day_first);
  const auto month_failures = failures(&Readings::month_first);
  std::vector<double> years;
  for (const Readings& date : all) {
    if (day_failures == month_failures && std::abs(date.day_first - date.month_first) > 0) {
      column.fail_at(column.first_row_with(years.size()), in_quotes(column.labels[years.size()]),
                     " could have its day or its month first. Write dates as 1981-08-07.");
    }
    years.push_back(day_failures <= month_failures ? date.day_first : date.month_first);
  }
  return years;
}

}  // namespace

double days_from_decimal_year(double year) {
  const double whole = std::floor(year);
  const double start = days_to_new_year(static_cast<int>(whole));
  const double days =
      start + (year - whole) * (days_to_new_year(static_cast<int>(whole) + 1) - start);
  return std::abs(days - std::round(days)) < 1e-6 ? std::round(days)
                                                  : days;  // undo the rounding of a date
}

Buffer<double> decimal_years(const Column& column) {
  Buffer<double> years = column.is_text() ? column.decode(label_years(column)) : column.numbers;
  for (std::size_t row = 0; row < years.size(); ++row) {
    if (column.is_missing(row)) continue;
    if (!column.is_text()) years[row] = from_number(years[row]);
    if (std::isnan(years[row])) {
      column.fail_at(row, in_quotes(column.cell_text(row)),
                     " is not a date. Write it as 1981-08-07, or as a year such as 1981.6.");
    }
  }
  return years;
}

}  // namespace plateau
