#include "table/row_writer.hpp"

namespace plateau {

RowWriter::RowWriter(const std::vector<Heading>& headings)
    : codes_(headings.size(), {{"", kMissingCode}}) {
  for (const Heading& heading : headings)
    columns_.push_back({.name = heading.name, .kind = heading.kind});
}

void RowWriter::add(std::span<const Cell> cells) {
  for (std::size_t j = 0; j < cells.size(); ++j) {
    Column& column = columns_.at(j);
    if (!column.is_text()) {
      column.numbers.push_back(std::get<double>(cells[j]));
      continue;
    }
    const auto text = std::get<std::string_view>(cells[j]);
    auto known = codes_[j].find(text);
    if (known == codes_[j].end()) {
      known = codes_[j].emplace(text, static_cast<int32_t>(column.labels.size())).first;
      column.labels.emplace_back(text);
    }
    column.codes.push_back(known->second);
  }
}

Table RowWriter::finish() {
  Table table;
  for (Column& column : columns_) table.add(std::move(column));
  return table;
}

}  // namespace plateau
