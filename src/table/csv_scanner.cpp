#include "table/csv_scanner.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace plateau {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_padding(char c, char separator) { return (c == ' ' || c == '\t') && c != separator; }

/// The quote that closes the one at `open`: not doubled, and followed by the end of the cell.
std::size_t closing_quote(std::string_view text, std::size_t open, char separator) {
  std::size_t quote = text.find('"', open + 1);
  while (quote != kNowhere && quote + 1 < text.size() && text[quote + 1] == '"') {
    quote = text.find('"', quote + 2);
  }
  if (quote == kNowhere) return kNowhere;
  std::size_t next = quote + 1;
  while (next < text.size() && is_padding(text[next], separator)) ++next;
  const bool ends_cell =
      next == text.size() || text[next] == separator || text[next] == '\n' || text[next] == '\r';
  return ends_cell ? quote : kNowhere;
}

bool opens_cell(std::string_view text, std::size_t quote, char separator) {
  while (quote > 0 && is_padding(text[quote - 1], separator)) --quote;
  return quote == 0 || text[quote - 1] == separator;
}

}  // namespace

std::string CsvCell::unescaped() const {
  std::string result;
  result.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    result += text[i];
    if (quoted && text[i] == '"') ++i;
  }
  return result;
}

std::string_view take_record(std::string_view& text, CsvSyntax syntax) {
  std::size_t end = std::min(text.find(syntax.newline), text.size());
  for (std::size_t quote = text.substr(0, end).find('"'); quote != kNowhere;
       quote = text.substr(0, end).find('"', quote + 1)) {
    if (!opens_cell(text, quote, syntax.separator)) continue;
    const std::size_t close = closing_quote(text, quote, syntax.separator);
    if (close == kNowhere) continue;
    if (close > end) end = std::min(text.find(syntax.newline, close), text.size());
    quote = close;
  }
  std::string_view record = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  while (record.ends_with('\r')) record.remove_suffix(1);
  return record;
}

CsvCell CsvCells::next() {
  std::size_t first = 0;
  while (first < rest_.size() && is_padding(rest_[first], separator_)) ++first;
  const bool starts_with_quote = first < rest_.size() && rest_[first] == '"';
  const std::size_t close = starts_with_quote ? closing_quote(rest_, first, separator_) : kNowhere;
  const bool quoted = close != kNowhere;

  const std::size_t end = std::min(rest_.find(separator_, quoted ? close : first), rest_.size());
  const std::string_view text =
      quoted ? rest_.substr(first + 1, close - first - 1) : rest_.substr(first, end - first);
  skip_cell(end);
  return {.text = trim(text), .quoted = quoted};
}

bool is_blank_record(std::string_view record, char separator) {
  return std::ranges::all_of(record, [separator](char c) {
    return c == separator || c == ' ' || c == '\t' || c == '"' || c == '\x1A';  // 1A: DOS end mark
  });
}

}  // namespace plateau
