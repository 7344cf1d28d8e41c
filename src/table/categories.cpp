#include "table/categories.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "table/column_values.hpp"

namespace plateau {

void sort_labels(std::vector<std::string>& labels) {
  std::ranges::sort(labels, {}, [](const std::string& label) {
    const double number = parse_number(label).value_or(kInfinity);
    return std::tuple(std::isnan(number) ? kInfinity : number, lower_case(label), label);
  });
}

Categories number_categories(const Column& column) {
  if (column.is_text()) return {column.codes, column.labels.size()};
  Buffer<double> values = column.numbers;
  std::erase_if(values, [](double x) { return std::isnan(x); });
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  Categories categories{Buffer<int32_t>(column.size()), values.size()};
  std::ranges::transform(column.numbers, categories.codes.begin(), [&](double x) {
    return std::isnan(x)
               ? kMissingCode
               : static_cast<int32_t>(std::ranges::lower_bound(values, x) - values.begin());
  });
  return categories;
}

Categories sorted_categories(const Column& column, std::size_t most, std::string_view use) {
  if (column.is_text()) check_looks_like_categories(column);
  Categories categories = number_categories(column);
  if (categories.count > most) {
    fail(Fault::limit, "Column ", in_quotes(column.name), " has ", categories.count,
         " values, more than the limit of ", most, " for ", use,
         ". Merge some, or choose another column.");
  }
  std::vector<std::string> by_code(categories.count);
  for (std::size_t row = 0; row < column.size(); ++row) {
    const auto code = static_cast<std::size_t>(categories.codes[row]);
    if (!column.is_missing(row) && by_code[code].empty()) by_code[code] = column.cell_text(row);
  }
  std::vector<std::string>& labels = categories.labels = by_code;
  std::erase(labels, "");
  sort_labels(labels);
  std::vector<int32_t> places(by_code.size());
  std::ranges::transform(by_code, places.begin(), [&](const std::string& label) {
    return static_cast<int32_t>(std::ranges::find(labels, label) - labels.begin());
  });
  for (int32_t& code : categories.codes) {
    if (code != kMissingCode) code = places[static_cast<std::size_t>(code)];
  }
  categories.count = labels.size();
  return categories;
}

}  // namespace plateau
