// CSV text to a Table.
#pragma once

#include <string_view>

#include "support/options.hpp"
#include "table/table.hpp"

namespace plateau {

/// A column is numeric if every cell is a numeral or a gap, and text otherwise.
Table parse_csv(std::string_view text, const Options& options);
Table read_csv(const std::string& path, const Options& options);

}  // namespace plateau
