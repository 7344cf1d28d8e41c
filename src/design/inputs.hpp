// The columns a model reads, and what it remembers of each.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/buffer.hpp"
#include "table/table.hpp"

namespace plateau {

/// Ordered from best to worst. From `missing_value` on there is no estimate.
enum class RowStatus {
  ok,
  outside_range,
  beyond_follow_up,
  not_reached,
  not_identified,
  missing_value,
  unknown_level,
  invalid_value
};

std::string_view status_name(RowStatus status);

/// How a cell is read: a date becomes a decimal year.
enum class Spelling { exact, any_case, date };

/// A patient's input is always a number. For text it is the position of the label in `labels`.
struct Input {
  std::string name;
  std::vector<std::string> labels = {};  ///< a text factor's levels, reference first
  std::vector<double> levels = {};       ///< any factor's allowed values, reference first
  double minimum = -kInfinity;           ///< the range seen in the fit
  double maximum = kInfinity;
  bool range_is_binding = false;  ///< outside it a value is invalid, not just unusual
  Spelling spelling = Spelling::exact;

  RowStatus check(double value) const;
  std::string level_name(std::size_t level) const;

  std::vector<std::string> level_names() const;

  /// The value that stands for a label, if it is one of the levels.
  std::optional<double> level_value(std::string_view label, char decimal_mark = '.') const;
};

/// One table row's inputs, indexed as a patient's are.
struct RowInputs {
  const double* const* columns;
  std::size_t row;
  double operator[](std::size_t input) const { return columns[input][row]; }
};

/// A table's values for each input: NaN for a gap, infinity for an unknown label.
class InputColumns {
 public:
  explicit InputColumns(std::size_t count) : values_(count), sources_(count) {}
  InputColumns(InputColumns&&) = default;
  InputColumns& operator=(InputColumns&&) = default;
  InputColumns(const InputColumns&) = delete;
  InputColumns& operator=(const InputColumns&) = delete;
  ~InputColumns() = default;

  /// The table must outlive this. Fails on a word where `input` is numeric.
  void bind(std::size_t index, const Input& input, const Column& column);
  void bind(std::size_t index, const Column& column, Buffer<double> values);

  const Column& source(std::size_t index) const { return *sources_[index]; }
  const double* values(std::size_t index) const { return values_[index]; }
  RowInputs row(std::size_t row) const { return {values_.data(), row}; }

 private:
  std::vector<const double*> values_;
  std::vector<const Column*> sources_;
  std::vector<Buffer<double>> converted_;
};

}  // namespace plateau
