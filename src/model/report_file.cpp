#include "model/report_file.hpp"

namespace plateau {
namespace {

constexpr std::size_t kLongColumn = 32;
constexpr std::array<std::string_view, 3> kColumnKinds{"number", "flag", "text"};

Document save_table(const Table& table) {
  Document::List columns;
  for (const Column& column : table.columns()) {
    std::vector<std::string> texts(column.is_text() ? column.size() : 0);
    for (std::size_t row = 0; row < texts.size(); ++row) texts[row] = column.cell_text(row);
    // Short columns stay readable, gaps and all.
    const bool is_long = column.numbers.size() > kLongColumn;
    const Document numbers = is_long ? Document::of_numbers(column.numbers)
                                     : Document::List(column.numbers.begin(), column.numbers.end());
    columns.emplace_back(Document::List{column.name, name_of(column.kind, kColumnKinds),
                                        column.is_text() ? texts : numbers});
  }
  return columns;
}

Table load_table(const Document& saved) {
  Table table;
  for (const Document& entry : saved.items()) {
    const Document::List& parts = entry.items();
    require_sound(parts.size() == 3, "a table is malformed");
    const auto kind = named<ColumnKind>(parts[1], kColumnKinds);
    Column column = kind == ColumnKind::text ? text_column(parts[0].text(), parts[2].texts())
                                             : number_column(parts[0].text(), parts[2].numbers());
    column.kind = kind;
    // Code that expects numbers under this name must find as many, whatever the file says.
    if (column.is_text()) column.numbers.assign(column.size(), kMissing);
    table.add(std::move(column));
  }
  return table;
}

}  // namespace

Document save_report(const FitReport& report) {
  Document::List warnings;
  for (const Warning& warning : report.warnings) {
    warnings.emplace_back(Document::Fields{{"code", warning.code}, {"message", warning.message}});
  }
  Document::Fields fields{
      {"settings", Document::Fields(report.settings.begin(), report.settings.end())},
      {"statistics", save_table(report.statistics)},
      {"cure_fraction", save_table(report.cure_fraction)},
      {"profile", save_table(report.profile)},
      {"warnings", warnings}};
  if (report.replicates.row_count() > 0) fields["replicates"] = save_table(report.replicates);
  Document::Fields tables;
  for (const auto& [name, table] : report.tables) tables[name] = save_table(table);
  if (!tables.empty()) fields["tables"] = std::move(tables);
  return fields;
}

FitReport load_report(const Document& saved) {
  FitReport report;
  for (const auto& [name, value] : saved["settings"].fields()) report.settings[name] = value.text();
  report.statistics = load_table(saved["statistics"]);
  require_sound(report.statistics.row_count() == 1, "it has no statistics");
  report.cure_fraction = load_table(saved["cure_fraction"]);
  report.profile = load_table(saved["profile"]);
  if (saved.has("replicates")) report.replicates = load_table(saved["replicates"]);
  if (saved.has("tables")) {
    for (const auto& [name, table] : saved["tables"].fields()) {
      require_sound(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos,
                    "a table is misnamed");
      report.tables[name] = load_table(table);
    }
  }
  for (const Document& warning : saved["warnings"].items()) {
    report.warnings.push_back({warning["code"].text(), warning["message"].text()});
  }
  return report;
}

}  // namespace plateau
