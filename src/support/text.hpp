// Text helpers. None of them reads the locale.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace plateau {

/// The shortest text that reads back as the same double. Whole numbers have no exponent.
std::string format_number(double value);
void append_number(double value, std::string& text);

/// `value` to `digits` significant digits, for people to read.
std::string format_rounded(double value, int digits);

/// The number that the whole of `text` spells, if it spells one.
std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

/// Reads true/false, yes/no, t/f, y/n and 1/0 in any letter case.
std::optional<bool> parse_boolean(std::string_view text);

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string result;
  const auto append = [&result]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
      result += format_number(static_cast<double>(part));
    } else {
      result += part;
    }
  };
  (append(parts), ...);
  return result;
}

/// A user's text in double quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view text);

/// "a, b, c", ending in "and 4 more" past `most` items.
std::string join(std::span<const std::string> items, std::size_t most = 12);

/// Removes spaces, tabs, line ends and no-break spaces from both ends.
std::string_view trim(std::string_view text);

/// Splits at commas and trims each item. Double quotes keep a comma inside an item.
std::vector<std::string> split_list(std::string_view text);

/// Lowers ASCII letters and leaves other bytes alone.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view one, std::string_view other);

/// The candidate that is the fewest edits away from `name`.
std::string nearest_name(std::string_view name, std::span<const std::string> candidates);

bool is_utf8(std::string_view text);

/// The longest start of `text` that fits in `bytes` without splitting a character.
std::string_view utf8_prefix(std::string_view text, std::size_t bytes);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_utf8_continuation(char c) {
  return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

}  // namespace plateau
