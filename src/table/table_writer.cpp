#include "table/table_writer.hpp"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr int kDigitsShown = 4;

bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7F; }

std::size_t character_count(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_utf8_continuation));
}

std::string csv_string(std::string_view text) {
  const bool runs_as_formula = text.find_first_of("=+-@\t\r") == 0;
  if (!runs_as_formula && text.find_first_of(",;\t\"\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  std::string result = runs_as_formula ? "\"'" : "\"";
  for (const char c : text) result.append(c == '"' ? 2 : 1, c);
  return result + '"';
}

/// `labels` are the column's own, already quoted.
void append_csv_cell(const Column& column, const std::vector<std::string>& labels, std::size_t row,
                     std::string& csv) {
  if (column.is_missing(row)) return;
  if (column.is_text()) {
    csv += labels[static_cast<std::size_t>(column.codes[row])];
  } else if (column.kind == ColumnKind::number) {
    append_number(column.numbers[row], csv);
  } else {
    csv += column.cell_text(row);
  }
}

std::string json_cell(const Column& column, std::size_t row) {
  if (column.is_text()) return column.is_missing(row) ? "null" : json_string(column.label(row));
  return std::isfinite(column.numbers[row]) ? column.cell_text(row) : "null";
}

std::vector<std::string> json_keys(const Table& table) {
  std::vector<std::string> keys;
  for (const Column& column : table.columns()) {
    keys.push_back(concat(keys.empty() ? "" : ", ", json_string(column.name), ": "));
  }
  return keys;
}

void append_json_row(const Table& table, const std::vector<std::string>& keys, std::size_t row,
                     std::string& json) {
  json += '{';
  for (std::size_t j = 0; j < keys.size(); ++j) {
    json += keys[j];
    json += json_cell(table.columns()[j], row);
  }
  json += '}';
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, is_control, ' ');
  return result;
}

std::string shown_cell(const Column& column, std::size_t row) {
  if (column.kind != ColumnKind::number) return printable(column.cell_text(row));
  return column.is_missing(row) ? "-" : format_rounded(column.numbers[row], kDigitsShown);
}

std::string to_text(const Table& table) {
  std::vector<std::string> lines(table.row_count() + 1);
  for (const Column& column : table.columns()) {
    std::vector<std::string> cells{printable(column.name)};
    for (std::size_t row = 0; row < column.size(); ++row) cells.push_back(shown_cell(column, row));
    std::size_t width = 0;
    for (const std::string& cell : cells) width = std::max(width, character_count(cell));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - character_count(cells[i]), ' ');
      lines[i] +=
          column.is_text() ? concat(cells[i], padding, "  ") : concat(padding, cells[i], "  ");
    }
  }
  std::string text;
  for (const std::string& line : lines) {
    text.append(line, 0, line.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string to_csv(const Table& table) {
  std::string csv;
  csv.reserve(8 * table.row_count() * table.columns().size());
  std::vector<std::vector<std::string>> labels;
  for (const Column& column : table.columns()) {
    csv += concat(labels.empty() ? "" : ",", csv_string(column.name));
    std::ranges::transform(column.labels, std::back_inserter(labels.emplace_back()), csv_string);
  }
  csv += '\n';
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    for (std::size_t j = 0; j < labels.size(); ++j) {
      if (j > 0) csv += ',';
      append_csv_cell(table.columns()[j], labels[j], row, csv);
    }
    csv += '\n';
  }
  return csv;
}

std::string json_string(std::string_view text) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string result = "\"";
  for (const char c : text) {
    if (is_control(c) || c == '<') {  // "<" could end a script element that embeds the JSON
      const auto code = static_cast<unsigned char>(c);
      result += concat("\\u00", kHexDigits[code / 16U], kHexDigits[code % 16U]);
    } else {
      if (c == '"' || c == '\\') result += '\\';
      result += c;
    }
  }
  return result + '"';
}

std::string row_to_json(const Table& table, std::size_t row) {
  std::string json;
  append_json_row(table, json_keys(table), row, json);
  return json;
}

std::string to_json(const Table& table) {
  if (table.row_count() == 0) return "[]";
  const std::vector<std::string> keys = json_keys(table);
  std::string json = "[";
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    json += row == 0 ? "\n  " : ",\n  ";
    append_json_row(table, keys, row, json);
  }
  json += "\n]";
  return json;
}

}  // namespace plateau
