// Works out from its first records how a CSV file is laid out.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "support/options.hpp"
#include "table/csv_scanner.hpp"

namespace plateau {

inline constexpr std::array<std::string_view, 5> kSeparatorNames{"auto", "comma", "semicolon",
                                                                 "tab", "pipe"};
inline constexpr Option kSeparator{.name = "separator",
                                   .type = OptionType::choice,
                                   .calls = kReadCall,
                                   .default_value = "auto",
                                   .choices = kSeparatorNames,
                                   .help = "What separates the cells of a CSV file."};

inline constexpr std::array<std::string_view, 3> kDecimalNames{"auto", "point", "comma"};
inline constexpr Option kDecimal{.name = "decimal",
                                 .type = OptionType::choice,
                                 .calls = kReadCall,
                                 .default_value = "auto",
                                 .choices = kDecimalNames,
                                 .help = "The decimal mark of a CSV file."};

struct CsvLayout {
  CsvSyntax syntax;
  char decimal_mark = '.';
  std::vector<std::string> names;  ///< the header's cells; some may be empty
  std::vector<char> holds_text;    ///< per column: whether a word was seen in the first records
  std::string_view body;           ///< everything after the header
};

CsvLayout find_csv_layout(std::string_view text, OptionReader& options);

/// Whether a cell stands for a gap: empty, NA, N/A, NaN, NULL, #N/A or a full stop.
bool is_missing_marker(std::string_view cell);

}  // namespace plateau
