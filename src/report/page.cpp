#include "report/page.hpp"

#include <algorithm>

#include "table/markup.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostColumns = 8;

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 Helvetica, Arial, sans-serif; color: #222; max-width: 950px; margin: 2em auto; padding: 0 1em; }
h1, p, figcaption { overflow-wrap: anywhere; }
h2 { border-bottom: 1px solid #ccc; margin-top: 1.8em; break-after: avoid; }
.warning { border-left: 5px solid #d55e00; background: #fdf1e7; padding: .6em .9em; break-inside: avoid; }
table { border-collapse: collapse; margin: 1em 0; font-size: 13px; max-width: 100%; }
th, td { padding: 3px 9px; text-align: left; vertical-align: top; border-bottom: 1px solid #e4e4e4; overflow-wrap: break-word; max-width: 24em; }
th { border-bottom: 2px solid #888; vertical-align: bottom; }
.number { text-align: right; }
tr, figure { break-inside: avoid; }
figure { margin: 1.5em 0; }
figcaption { color: #555; font-size: 13px; }
svg { max-width: 100%; height: auto; }
@page { margin: 15mm; }
@media print { body { font-size: 11px; margin: 0; } table, figcaption { font-size: 9.5px; } svg { max-height: 235mm; } }
</style>
)";

}  // namespace

void Page::heading(std::string_view text) {
  body_ += concat("<h2>", escape_markup(text), "</h2>\n");
}
void Page::paragraph(std::string_view text) {
  body_ += concat("<p>", escape_markup(text), "</p>\n");
}
void Page::warning(std::string_view text) {
  body_ += concat("<p class=\"warning\">", escape_markup(text), "</p>\n");
}

void Page::table(const Table& table, std::size_t label_columns) {
  const std::span<const Column> columns = table.columns();
  const std::size_t others = columns.size() - label_columns;
  const std::size_t pieces = (others - 1) / (kMostColumns - label_columns) + 1;
  for (std::size_t k = 0; k < pieces; ++k) {
    Table piece;
    for (const Column& column : columns.first(label_columns)) piece.add(column);
    for (std::size_t j = k * others / pieces; j < (k + 1) * others / pieces; ++j)
      piece.add(columns[label_columns + j]);
    body_ += to_html(piece);
  }
}

void Page::figure(std::string_view svg, std::string_view caption) {
  body_ += concat("<figure>\n", svg, "<figcaption>", escape_markup(caption),
                  "</figcaption>\n</figure>\n");
}

std::string Page::finish(std::string_view title) const {
  return concat(kHead, "<title>", escape_markup(title), "</title>\n</head>\n<body>\n<h1>",
                escape_markup(title), "</h1>\n", body_, "</body>\n</html>\n");
}

}  // namespace plateau
