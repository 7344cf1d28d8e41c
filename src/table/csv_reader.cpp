#include "table/csv_reader.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <list>
#include <map>
#include <utility>

#include "support/files.hpp"
#include "support/limits.hpp"
#include "table/csv_layout.hpp"
#include "table/label_index.hpp"

namespace plateau {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 19U;

/// Whole records that one thread parses.
struct Chunk {
  std::string_view text;
  Range rows;
  std::map<std::size_t, std::vector<std::string_view>> labels =
      {};                                 ///< by column: its distinct texts
  std::list<std::string> unescaped = {};  ///< texts that are not in the file as they stand
  std::vector<char> found_word = {};      ///< per column: a word where numbers were expected
};

class CsvParser {
 public:
  CsvParser(std::string_view file, CsvLayout layout) : file_(file), layout_(std::move(layout)) {
    split_into_chunks();
  }

  Table parse(Job& job) {
    // The first records nearly always show which columns are text. If not, parse once more.
    do {
      allocate_columns();
      job.report("Reading", 0.1, 0.95);
      job.for_each(chunks_.size(), [this](std::size_t index) { parse_chunk(chunks_[index]); });
    } while (note_new_text_columns());
    job.for_each_of(columns_.size(), rows_, [this](std::size_t j) { merge_labels(j); });

    Table table;
    table.add_all(named_columns());
    job.report("Reading", 1);
    return table;
  }

 private:
  /// In a file of one column, a blank line between values is a missing value.
  bool is_skipped(std::string_view record) const {
    return layout_.names.size() > 1 && is_blank_record(record, layout_.syntax.separator);
  }

  void split_into_chunks() {
    const std::string_view body =
        layout_.body.substr(0, layout_.body.find_last_not_of(" \r\n") + 1);
    for (std::string_view rest = body; !rest.empty();) {
      const std::string_view start = rest;
      const std::size_t first_row = rows_;
      while (!rest.empty() && start.size() - rest.size() < kChunkBytes) {
        const std::string_view record = take_record(rest, layout_.syntax);
        if (is_skipped(record)) continue;
        // Too short to hold its separators: refuse before allocating rows times columns.
        if (record.size() + 1 < layout_.names.size()) check_width(record, rows_);
        ++rows_;
      }
      chunks_.push_back({start.substr(0, start.size() - rest.size()), {first_row, rows_}});
    }
    if (rows_ > kMaxRows) fail(Fault::limit, "A table holds at most ", kMaxRows, " rows.");
  }

  void allocate_columns() {
    columns_.assign(layout_.names.size(), Column{});
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      columns_[j].name = layout_.names[j];
      columns_[j].decimal_mark = layout_.decimal_mark;
      if (layout_.holds_text[j] != 0) {
        columns_[j].kind = ColumnKind::text;
        columns_[j].codes.resize(rows_);
      } else {
        columns_[j].numbers.resize(rows_);
      }
    }
  }

  void parse_chunk(Chunk& chunk) {
    chunk.found_word.assign(columns_.size(), 0);
    std::vector<LabelIndex> labels(columns_.size());
    std::string_view rest = chunk.text;
    for (std::size_t row = chunk.rows.begin; row < chunk.rows.end;) {
      const std::string_view record = take_record(rest, layout_.syntax);
      if (is_skipped(record)) continue;
      CsvCells cells(record, layout_.syntax.separator);
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        if (cells.done()) check_width(record, row);
        if (columns_[j].is_text()) {
          columns_[j].codes[row] = read_text(cells, row, labels[j], chunk);
        } else if (!read_number(cells, columns_[j].numbers[row])) {
          chunk.found_word[j] = 1;
        }
      }
      if (!cells.done()) check_width(record, row);
      ++row;
    }
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      if (columns_[j].is_text()) chunk.labels[j] = labels[j].texts();
    }
  }

  /// Two stray quotes make one cell of all the rows between them.
  void check_no_rows_inside(std::string_view cell, std::size_t row) const {
    const auto line_ends = std::ranges::count(cell, layout_.syntax.newline);
    const auto separators_per_row = std::ssize(columns_) - 1;
    if (line_ends == 0 || separators_per_row == 0 ||
        std::ranges::count(cell, layout_.syntax.separator) != line_ends * separators_per_row)
      return;
    fail(Fault::data, "Row ", row + 1, " has a quoted cell that runs over ", line_ends + 1,
         " lines, each as wide as a row. A stray quote is the likely cause; remove it.");
  }

  int32_t read_text(CsvCells& cells, std::size_t row, LabelIndex& labels, Chunk& chunk) const {
    const CsvCell cell = cells.next();
    if (cell.quoted) check_no_rows_inside(cell.text, row);
    if (is_missing_marker(cell.text)) return kMissingCode;
    const bool escaped = cell.quoted && cell.text.find('"') != std::string_view::npos;
    return labels.code_of(escaped ? chunk.unescaped.emplace_back(cell.unescaped()) : cell.text);
  }

  bool read_number(CsvCells& cells, double& value) const {
    // The usual cell is a bare numeral, which can be parsed without first finding its end.
    if (layout_.decimal_mark != layout_.syntax.separator) {
      const char* first = cells.rest().data();
      const auto [stop, error] = fast_float::from_chars_advanced(
          first, first + cells.rest().size(), value,
          fast_float::parse_options(fast_float::chars_format::general, layout_.decimal_mark));
      if (error == std::errc() && cells.skip_cell(static_cast<std::size_t>(stop - first))) {
        return true;
      }
    }
    const std::string_view cell = cells.next().text;
    const std::optional<double> number = parse_number(cell, layout_.decimal_mark);
    value = number.value_or(kMissing);
    return number || is_missing_marker(cell);
  }

  /// Empty cells past the last name, or left off under empty names, do no harm. Any other
  /// mismatch could shift values into the wrong columns.
  void check_width(std::string_view record, std::size_t row) const {
    std::size_t count = 0;
    bool spills_over = false;
    for (CsvCells cells(record, layout_.syntax.separator); !cells.done(); ++count) {
      spills_over |= !cells.next().text.empty() && count >= layout_.names.size();
    }
    const bool falls_short = count + 1 < layout_.names.size() ||
                             (count < layout_.names.size() && !layout_.names.back().empty());
    if (!spills_over && !falls_short) return;
    const auto line = std::count(file_.begin(), record.begin(), layout_.syntax.newline) + 1;
    fail(Fault::data, "Row ", row + 1, " (line ", line, " of the file) has ", count,
         count == 1 ? " cell" : " cells", ", but the header has ", layout_.names.size(), ": ",
         is_utf8(record) ? in_quotes(record) : "it is not UTF-8 text",
         ". Remove notes from among the data, give each row one cell per column, and put quotes "
         "around any cell that holds the separator.");
  }

  bool note_new_text_columns() {
    bool any = false;
    for (const Chunk& chunk : chunks_) {
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        if (chunk.found_word[j] != 0) {
          layout_.holds_text[j] = 1;
          any = true;
        }
      }
    }
    return any;
  }

  /// Renumbers each chunk's own codes into those of the whole column.
  void merge_labels(std::size_t j) {
    Column& column = columns_[j];
    if (!column.is_text()) return;
    std::size_t most = 0;
    for (const Chunk& chunk : chunks_) most += chunk.labels.at(j).size();
    LabelIndex all(most);
    std::vector<int32_t> renumbered;
    for (const Chunk& chunk : chunks_) {
      renumbered.assign(1, kMissingCode);
      for (const std::string_view text : chunk.labels.at(j))
        renumbered.push_back(all.code_of(text));
      for (std::size_t row = chunk.rows.begin; row < chunk.rows.end; ++row) {
        column.codes[row] = renumbered[static_cast<std::size_t>(column.codes[row]) + 1];
      }
    }
    column.labels.assign(all.texts().begin(), all.texts().end());
  }

  /// A column with no name cannot be asked for. Row labels and spreadsheet margins go this way.
  std::vector<Column> named_columns() {
    std::erase_if(columns_, [](const Column& column) { return column.name.empty(); });
    return std::move(columns_);
  }

  std::string_view file_;
  CsvLayout layout_;
  std::size_t rows_ = 0;
  std::vector<Chunk> chunks_;
  std::vector<Column> columns_;
};

}  // namespace

Table parse_csv(std::string_view text, const Options& options) {
  OptionReader reader(options);
  Job job(reader);
  job.report("Reading", 0);
  return CsvParser(text, find_csv_layout(text, reader)).parse(job);
}

Table read_csv(const std::string& path, const Options& options) {
  OptionReader reader(options);
  Job job(reader);
  job.report("Reading", 0, 0.1);
  const Buffer<char> bytes = read_file(path, job);
  const std::string_view text(bytes.data(), bytes.size());
  return CsvParser(text, find_csv_layout(text, reader)).parse(job);
}

}  // namespace plateau
