// Tables as HTML and Markdown, with rounded numbers. Users' text stays text in each.
#pragma once

#include "table/table.hpp"

namespace plateau {

/// Safe between tags, and in a quoted attribute, of HTML or SVG.
std::string escape_markup(std::string_view text);

std::string to_html(const Table& table);
std::string to_markdown(const Table& table);

}  // namespace plateau
