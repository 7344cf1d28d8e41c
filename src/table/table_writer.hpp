// A Table as aligned text, CSV or JSON. Users' text stays text in each.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "table/table.hpp"

namespace plateau {

/// One cell for people: printable, and rounded.
std::string shown_cell(const Column& column, std::size_t row);

/// Aligned columns with rounded numbers, for people.
std::string to_text(const Table& table);

/// Full precision, with empty cells for gaps. Text that a spreadsheet would run as a formula gets
/// a leading apostrophe.
std::string to_csv(const Table& table);

/// An array of row objects, with null for gaps and infinities.
std::string to_json(const Table& table);
std::string row_to_json(const Table& table, std::size_t row);

std::string json_string(std::string_view text);

/// `text` with control characters blanked, so that it cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace plateau
