#include "table/table.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "support/limits.hpp"
#include "table/label_index.hpp"

namespace plateau {
namespace {

void check_text(const Column& column) {
  if (column.name.empty() || !is_utf8(column.name)) {
    fail(Fault::argument, "A column name must be UTF-8 text and not empty.");
  }
  const auto bad_label = std::ranges::find_if_not(column.labels, is_utf8);
  if (bad_label != column.labels.end()) {
    column.fail_at(
        column.first_row_with(static_cast<std::size_t>(bad_label - column.labels.begin())),
        "the text is not UTF-8. Save the data as UTF-8.");
  }
}

}  // namespace

bool Column::is_missing(std::size_t row) const {
  return is_text() ? codes[row] == kMissingCode : std::isnan(numbers[row]);
}

std::size_t Column::first_row_with(std::size_t code) const {
  return static_cast<std::size_t>(std::ranges::find(codes, static_cast<int32_t>(code)) -
                                  codes.begin());
}

Column Column::select(std::span<const uint32_t> rows) const {
  Column part{.name = name, .kind = kind, .decimal_mark = decimal_mark};
  if (!is_text()) {
    part.numbers.reserve(rows.size());
    for (const uint32_t row : rows) part.numbers.push_back(numbers[row]);
    return part;
  }
  std::vector<std::string_view> cells;
  cells.reserve(rows.size());
  for (const uint32_t row : rows)
    cells.push_back(is_missing(row) ? std::string_view() : label(row));
  part = text_column(name, cells);
  part.decimal_mark = decimal_mark;
  return part;
}

Buffer<double> Column::decode(std::span<const double> by_code) const {
  Buffer<double> values(codes.size());
  std::ranges::transform(codes, values.begin(), [&](int32_t code) {
    return code == kMissingCode ? kMissing : by_code[static_cast<std::size_t>(code)];
  });
  return values;
}

std::string Column::cell_text(std::size_t row) const {
  if (is_missing(row)) return "";
  if (kind == ColumnKind::flag) return numbers[row] != 0 ? "true" : "false";
  return is_text() ? label(row) : format_number(numbers[row]);
}

Column number_column(std::string name, std::span<const double> values) {
  Column column{.name = std::move(name), .numbers = Buffer<double>(values.size())};
  std::ranges::copy(values, column.numbers.begin());
  return column;
}

Column text_column(std::string name, std::span<const std::string_view> values) {
  Column column{.name = std::move(name), .kind = ColumnKind::text};
  column.codes.reserve(values.size());
  LabelIndex index;
  for (const std::string_view value : values) {
    column.codes.push_back(value.empty() ? kMissingCode : index.code_of(value));
  }
  column.labels.assign(index.texts().begin(), index.texts().end());
  return column;
}

Column text_column(std::string name, const std::vector<std::string>& values) {
  return text_column(std::move(name), std::vector<std::string_view>(values.begin(), values.end()));
}

void Table::check_length(std::string_view name, std::size_t rows) const {
  if (!columns_.empty() && rows != row_count()) {
    fail(Fault::argument, "Column ", in_quotes(name), " has ", rows, " values, but the table has ",
         row_count(), " rows. Give every column the same length.");
  }
  if (rows > kMaxRows) fail(Fault::limit, "A table holds at most ", kMaxRows, " rows.");
}

void Table::check_room_for(std::size_t columns) const {
  if (columns_.size() + columns > kMaxColumns) {
    fail(Fault::limit, "A table holds at most ", kMaxColumns, " columns.");
  }
}

void Table::add_all(std::vector<Column> columns) {
  check_room_for(columns.size());
  std::set<std::string_view> new_names;
  std::multimap<std::string, std::size_t> new_entries;
  for (const Column& column : columns) {
    check_text(column);
    check_length(column.name, column.size());
    const Column* namesake = find(column.name);
    if ((namesake != nullptr && namesake->name == column.name) ||
        !new_names.insert(column.name).second) {
      fail(Fault::data, "Two columns are named ", in_quotes(column.name), ". Rename one.");
    }
    new_entries.emplace(lower_case(column.name), columns_.size() + new_entries.size());
  }
  columns_.insert(columns_.end(), std::make_move_iterator(columns.begin()),
                  std::make_move_iterator(columns.end()));
  by_lower_case_name_.merge(new_entries);  // cannot fail
}

void Table::add(Column column) {
  std::vector<Column> one;
  one.push_back(std::move(column));
  add_all(std::move(one));
}

void Table::add_cell(std::string name, double value, ColumnKind kind) {
  add({.name = std::move(name), .kind = kind, .numbers = Buffer<double>(1, value)});
}

void Table::add_cell(std::string name, std::string_view text) {
  add(text_column(std::move(name), {&text, 1}));
}

void Table::set_cell(std::string_view name, double value) {
  const auto found = std::ranges::find(columns_, name, &Column::name);
  if (found == columns_.end()) {
    add_cell(std::string(name), value);
  } else {
    found->numbers.assign(1, value);
  }
}

double Table::first_number(std::string_view name) const {
  const Column* column = find(name);
  return column == nullptr || column->numbers.empty() ? kMissing : column->numbers[0];
}

const Column* Table::find(std::string_view name) const {
  const auto [first, last] = by_lower_case_name_.equal_range(lower_case(name));
  for (auto entry = first; entry != last; ++entry) {
    if (columns_[entry->second].name == name) return &columns_[entry->second];
  }
  return std::distance(first, last) == 1 ? &columns_[first->second] : nullptr;
}

const Column& Table::at(std::string_view name, std::string_view asked_by) const {
  if (const Column* column = find(name)) return *column;
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const Column& column : columns_) names.push_back(in_quotes(column.name));
  const std::string advice =
      names.empty() ? "The table has no columns."
                    : concat("The nearest name is ", nearest_name(in_quotes(name), names),
                             "; the columns are ", join(names), ".");
  fail(Fault::data, "There is no column ", in_quotes(name), ", which ", asked_by, " names. ",
       advice);
}

}  // namespace plateau
