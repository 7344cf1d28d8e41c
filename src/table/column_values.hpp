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

  const Column& column() const { return *column_; }
  std::span<const double> values() const {
    return column_->is_text() ? converted_ : column_->numbers;
  }

 private:
  const Column* column_;
  Buffer<double> converted_;
};

/// Fails if a text column looks like numbers with stray words, like identifiers, or like one
/// category spelt in two letter cases. Any of them would otherwise become a wrong factor.
void check_looks_like_categories(const Column& column);

}  // namespace plateau
