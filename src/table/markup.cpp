#include "table/markup.hpp"

#include "table/table_writer.hpp"

namespace plateau {
namespace {

std::string escape_markdown(std::string_view text) {
  std::string result;
  for (const char c : escape_markup(text)) {
    if (std::string_view("\\|*_`[]~$").find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    const std::size_t special = std::string_view("&<>\"").find(c);
    constexpr std::array<std::string_view, 4> kEntities{"&amp;", "&lt;", "&gt;", "&quot;"};
    result += special == std::string_view::npos ? std::string_view(&c, 1) : kEntities[special];
    // U+FFFE and U+FFFF are valid UTF-8, but would stop an XML parser. They become U+FFFD.
    if (result.ends_with("\xEF\xBF\xBE") || result.ends_with("\xEF\xBF\xBF"))
      result.back() = '\xBD';
  }
  return result;
}

std::string to_html(const Table& table) {
  const auto line = [&](std::string_view tag, const auto& text_of) {
    std::string html = "<tr>";
    for (const Column& column : table.columns()) {
      html += concat("<", tag, column.kind == ColumnKind::number ? " class=\"number\">" : ">",
                     escape_markup(text_of(column)), "</", tag, ">");
    }
    return html + "</tr>\n";
  };
  std::string html =
      concat("<table>\n<thead>", line("th", [](const Column& column) { return column.name; }),
             "</thead>\n<tbody>\n");
  for (std::size_t row = 0; row < table.row_count(); ++row)
    html += line("td", [row](const Column& column) { return shown_cell(column, row); });
  return html + "</tbody>\n</table>\n";
}

std::string to_markdown(const Table& table) {
  const auto line = [&](const auto& text_of) {
    std::string text = "|";
    for (const Column& column : table.columns()) text += concat(" ", text_of(column), " |");
    return text + '\n';
  };
  std::string text = line([](const Column& column) { return escape_markdown(column.name); });
  text +=
      line([](const Column& column) { return column.kind == ColumnKind::number ? "--:" : "---"; });
  for (std::size_t row = 0; row < table.row_count(); ++row)
    text += line([row](const Column& column) { return escape_markdown(shown_cell(column, row)); });
  return text;
}

}  // namespace plateau
