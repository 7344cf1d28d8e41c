// Named columns of numbers or text. Both data and results are tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/buffer.hpp"
#include "support/error.hpp"

namespace plateau {

inline constexpr int32_t kMissingCode = -1;

/// A flag is a number that is written as true or false.
enum class ColumnKind { number, flag, text };

struct Column {
  std::string name;
  ColumnKind kind = ColumnKind::number;
  Buffer<double> numbers = {};           ///< NaN marks a gap
  Buffer<int32_t> codes = {};            ///< text: each row's position in `labels`, or kMissingCode
  std::vector<std::string> labels = {};  ///< text: the distinct values
  char decimal_mark = '.';               ///< text: how numerals among the labels are written

  bool is_text() const { return kind == ColumnKind::text; }
  std::size_t size() const { return is_text() ? codes.size() : numbers.size(); }
  bool is_missing(std::size_t row) const;

  /// A text cell that is not missing.
  const std::string& label(std::size_t row) const {
    return labels[static_cast<std::size_t>(codes[row])];
  }

  /// The first row of a text column that holds a label.
  std::size_t first_row_with(std::size_t code) const;

  /// For a text column, each row's entry of `by_code`, or NaN for a gap.
  Buffer<double> decode(std::span<const double> by_code) const;

  Column select(std::span<const uint32_t> rows) const;

  /// Any cell as text; empty for a gap.
  std::string cell_text(std::size_t row) const;

  /// Reports bad data at `row`, which counts from 0 here and from 1 in the message.
  template <class... Parts>
  [[noreturn]] void fail_at(std::size_t row, const Parts&... parts) const {
    fail(Fault::data, "Column ", in_quotes(name), ", row ", row + 1, ": ", parts...);
  }
};

Column number_column(std::string name, std::span<const double> values);

/// Empty strings are gaps.
Column text_column(std::string name, std::span<const std::string_view> values);
Column text_column(std::string name, const std::vector<std::string>& values);

/// A column with one entry per item: a number or a string.
template <class Items, class Function>
Column column_of(std::string name, const Items& items, Function cell) {
  using Cell = std::decay_t<std::invoke_result_t<Function, const typename Items::value_type&>>;
  std::vector<Cell> cells;
  cells.reserve(items.size());
  for (const auto& item : items) cells.push_back(std::invoke(cell, item));
  if constexpr (std::is_same_v<Cell, double>) {
    return number_column(std::move(name), cells);
  } else {
    return text_column(std::move(name), cells);
  }
}

class Table {
 public:
  std::size_t row_count() const { return columns_.empty() ? 0 : columns_.front().size(); }
  std::span<const Column> columns() const { return columns_; }

  /// Each fails if the table could not take such columns.
  void check_length(std::string_view name, std::size_t rows) const;
  void check_room_for(std::size_t columns) const;

  /// Adds all of `columns`, which have one length, or none if one is refused.
  void add_all(std::vector<Column> columns);
  void add(Column column);

  /// For a table of one row.
  void add_cell(std::string name, double value, ColumnKind kind = ColumnKind::number);
  void add_cell(std::string name, std::string_view text);
  /// Replaces the column of that name, or adds it.
  void set_cell(std::string_view name, double value);

  /// The first value of a numeric column, or NaN if there is none.
  double first_number(std::string_view name) const;

  /// The column of that name or, failing that, the only one that differs just in letter case.
  const Column* find(std::string_view name) const;

  /// As find, but fails with a message that says who asked: "option time", say.
  const Column& at(std::string_view name, std::string_view asked_by) const;

 private:
  std::vector<Column> columns_;
  std::multimap<std::string, std::size_t> by_lower_case_name_;
};

}  // namespace plateau
