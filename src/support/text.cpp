#include "support/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace plateau {
namespace {

constexpr std::size_t kLongestQuote = 80;

template <class... Format>
std::string to_text(double value, Format... format) {
  std::array<char, 40> buffer{};
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format...).ptr;
  return {buffer.data(), end};
}

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool is_whole(double value) { return std::abs(value) < 1e15 && value == std::trunc(value); }

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

void append_number(double value, std::string& text) {
  std::array<char, 32> digits;
  char* const end = digits.data() + digits.size();
  // As an integer, -0 is 0 and nothing has an exponent.
  const std::to_chars_result written =
      is_whole(value) ? std::to_chars(digits.data(), end, static_cast<int64_t>(value))
                      : std::to_chars(digits.data(), end, value);
  text.append(digits.data(), written.ptr);
}

std::string format_number(double value) {
  std::string text;
  append_number(value, text);
  return text;
}

std::string format_rounded(double value, int digits) {
  if (is_whole(value)) return format_number(value);
  if (std::abs(value) >= std::pow(10.0, digits - 1) && std::abs(value) < 1e9) {
    return to_text(value, std::chars_format::fixed, 0);
  }
  return to_text(value, std::chars_format::general, digits);
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const fast_float::parse_options format(fast_float::chars_format::general, decimal_mark);
  const auto [stop, error] = fast_float::from_chars_advanced(end - text.size(), end, value, format);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "true" || word == "yes" || word == "t" || word == "y" || word == "1") return true;
  if (word == "false" || word == "no" || word == "f" || word == "n" || word == "0") return false;
  return std::nullopt;
}

std::string in_quotes(std::string_view text) {
  const std::string_view shown = utf8_prefix(text, kLongestQuote);
  return concat('"', shown, shown.size() < text.size() ? "...\"" : "\"");
}

std::string join(std::span<const std::string> items, std::size_t most) {
  std::string result;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    result += concat(i == 0 ? "" : ", ", items[i]);
  }
  if (items.size() > most) result += concat(" and ", items.size() - most, " more");
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty()) {
    if (is_space(text.front())) {
      text.remove_prefix(1);
    } else if (is_space(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      break;
    }
  }
  return text;
}

std::vector<std::string> split_list(std::string_view text) {
  if (trim(text).empty()) return {};
  std::vector<std::string> items(1);
  bool inside_quotes = false;
  for (const char c : text) {
    if (c == '"') {
      inside_quotes = !inside_quotes;
    } else if (c == ',' && !inside_quotes) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  for (std::string& item : items) item = std::string(trim(item));
  return items;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower_letter);
  return result;
}

bool equal_ignoring_case(std::string_view one, std::string_view other) {
  return std::ranges::equal(one, other, {}, lower_letter, lower_letter);
}

std::string nearest_name(std::string_view name, std::span<const std::string> candidates) {
  const std::string wanted = lower_case(name.substr(0, kLongestQuote));
  std::string nearest;
  std::size_t fewest_edits = std::string::npos;
  for (const std::string& candidate : candidates) {
    const std::size_t edits = edit_distance(wanted, lower_case(candidate.substr(0, kLongestQuote)));
    if (edits < fewest_edits) {
      fewest_edits = edits;
      nearest = candidate;
    }
  }
  return nearest;
}

bool is_utf8(std::string_view text) {
  constexpr std::array<unsigned, 4> kSmallestByLength{0, 0x80, 0x800, 0x10000};
  for (std::size_t i = 0; i < text.size();) {
    const unsigned lead = static_cast<unsigned char>(text[i++]);
    if (lead == 0) return false;  // C callers would see the text cut short
    if (lead < 0x80) continue;
    if (lead < 0xC0 || lead > 0xF4) return false;
    const std::size_t following = 1U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
    unsigned point = lead & (0x3FU >> following);
    for (std::size_t k = 0; k < following; ++k, ++i) {
      if (i == text.size() || !is_utf8_continuation(text[i])) return false;
      point = (point << 6U) | (static_cast<unsigned char>(text[i]) & 0x3FU);
    }
    const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
    if (point < kSmallestByLength[following] || point > 0x10FFFF || surrogate) return false;
  }
  return true;
}

std::string_view utf8_prefix(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && is_utf8_continuation(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

}  // namespace plateau
