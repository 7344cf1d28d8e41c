// Builds a table a row at a time.
#pragma once

#include <initializer_list>
#include <variant>

#include "table/table.hpp"

namespace plateau {

/// A column's name. It holds numbers unless `words` or `flags` made it.
struct Heading {
  // NOLINTNEXTLINE(google-explicit-constructor): so that a list of names reads as one
  Heading(const char* text) : name(text) {}
  Heading(std::string text, ColumnKind its_kind) : name(std::move(text)), kind(its_kind) {}

  std::string name;
  ColumnKind kind = ColumnKind::number;
};

inline Heading words(std::string name) { return {std::move(name), ColumnKind::text}; }
inline Heading flags(std::string name) { return {std::move(name), ColumnKind::flag}; }

class RowWriter {
 public:
  /// NaN and "" are gaps.
  using Cell = std::variant<double, std::string_view>;

  explicit RowWriter(const std::vector<Heading>& headings);

  void add(std::span<const Cell> cells);
  void add(std::initializer_list<Cell> cells) { add(std::span(cells.begin(), cells.size())); }
  Table finish();

 private:
  std::vector<Column> columns_;
  std::vector<std::map<std::string, int32_t, std::less<>>> codes_;
};

/// A count as a cell.
inline double as_number(std::size_t count) { return static_cast<double>(count); }

}  // namespace plateau
