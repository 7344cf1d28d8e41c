// Reading a column as numbers, and telling categories from numbers gone wrong.
#pragma once

#include <cstddef>
#include <span>

#include "table/table.hpp"

namespace plateau {

/// A text column's values as numbers. Its first word is an error.
Buffer<double> numerals_to_numbers(const Column& column);

/// Any column's values as numbers, copied only if the column is text.
class ColumnNumbers {
 public:
  explicit ColumnNumbers(const Column& column)
      : column_(&column),
        converted_(column.is_text() ? numerals_to_numbers(column) : Buffer<double>()) {}

  /// Values worked out from the column, to stand in for it.
  ColumnNumbers(const Column& column, Buffer<double> values)
      : column_(&column), converted_(std::move(values)) {}

  const Column& column() const { return *column_; }
  std::span<const double> values() const {
    return converted_.empty() ? column_->numbers : converted_;
  }

 private:
  const Column* column_;
  Buffer<double> converted_;
};

/// Fails if a text column looks like numbers with stray words, like identifiers, or like one
/// category spelt in two letter cases. Any of them would otherwise become a wrong factor.
void check_looks_like_categories(const Column& column);

}  // namespace plateau
