#include "table/csv_layout.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "support/error.hpp"
#include "support/limits.hpp"

namespace plateau {
namespace {

constexpr std::size_t kSampleRecords = 500;
constexpr std::size_t kSampleCells = 200'000;
constexpr std::string_view kSeparators = ",;\t|";  // in the order of kSeparatorNames

struct SampleRecord {
  std::vector<CsvCell> cells;
  std::string_view after;

  std::size_t filled() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(cells, [](const CsvCell& cell) { return !cell.text.empty(); }));
  }
};

/// The first records as one separator splits them.
struct Sample {
  CsvSyntax syntax;
  std::vector<SampleRecord> records = {};
  std::size_t header = 0;
  std::size_t width = 0;     ///< the commonest number of cells
  std::size_t agreeing = 0;  ///< records of that width from the header on; 0 for a single column

  std::span<const SampleRecord> body() const { return std::span(records).subspan(header + 1); }
};

std::vector<SampleRecord> first_records(std::string_view text, CsvSyntax syntax) {
  std::vector<SampleRecord> records;
  for (std::size_t cell_count = 0;
       !text.empty() && records.size() < kSampleRecords && cell_count < kSampleCells;) {
    const std::string_view record = take_record(text, syntax);
    if (is_blank_record(record, syntax.separator)) continue;
    std::vector<CsvCell> cells;
    for (CsvCells walk(record, syntax.separator); !walk.done() && cells.size() <= kMaxColumns;) {
      cells.push_back(walk.next());
    }
    cell_count += cells.size();
    records.push_back({std::move(cells), text});
  }
  return records;
}

bool is_numeral(const CsvCell& cell) {
  return parse_number(cell.text, '.') || parse_number(cell.text, ',');
}

/// A title is narrower than the table or, when a spreadsheet padded it, mostly empty.
std::size_t find_header(const std::vector<SampleRecord>& records, std::size_t width) {
  std::size_t most_filled = 0;
  for (const SampleRecord& record : records) {
    most_filled = std::max(most_filled, std::min(record.filled(), width));
  }
  const auto could_be_header = [&](const SampleRecord& record) {
    const bool unnamed_row_labels = record.cells[0].text.empty() && record.filled() + 1 == width;
    const bool is_comment = record.cells[0].text.starts_with("# ") && record.cells.size() != width;
    return !is_comment && record.cells.size() + 1 >= width &&
           (2 * record.filled() > most_filled || unnamed_row_labels);
  };
  auto header = std::ranges::find_if(records, could_be_header);
  // A title that holds separators gives itself away by its width; the header follows it.
  const auto is_all_names = [&](const SampleRecord& record) {
    return record.cells.size() == width && std::ranges::none_of(record.cells, is_numeral);
  };
  if (header != records.end() && header->cells.size() != width) {
    const auto first_of_width = std::ranges::find_if(
        records, [&](const SampleRecord& record) { return record.cells.size() == width; });
    if (is_all_names(*first_of_width) && could_be_header(*first_of_width)) header = first_of_width;
  }
  return header == records.end() ? 0 : static_cast<std::size_t>(header - records.begin());
}

Sample take_sample(std::string_view text, CsvSyntax syntax) {
  Sample sample{.syntax = syntax, .records = first_records(text, syntax)};
  if (sample.records.empty()) return sample;
  std::map<std::size_t, std::size_t> records_by_width;
  for (const SampleRecord& record : sample.records) ++records_by_width[record.cells.size()];
  for (const auto& [width, count] : records_by_width) {
    if (width > 1 && count >= sample.agreeing) {
      sample.width = width;
      sample.agreeing = count;
    }
  }
  if (sample.agreeing > 0) sample.header = find_header(sample.records, sample.width);
  // A "header" of numbers means that the split is wrong: decimal commas, say, under one name.
  if (sample.agreeing == 0 ||
      std::ranges::all_of(sample.records[sample.header].cells, is_numeral) ||
      2 * sample.agreeing < sample.records.size() - sample.header) {
    sample.header = 0;
    sample.agreeing = 0;
  }
  return sample;
}

Sample choose_separator(std::string_view text, std::size_t choice) {
  const char newline = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  if (choice > 0) return take_sample(text, {kSeparators[choice - 1], newline});
  Sample best = take_sample(text, {kSeparators[0], newline});
  for (const char separator : kSeparators.substr(1)) {
    Sample sample = take_sample(text, {separator, newline});
    // On a tie the comma loses, since it also turns up inside names and numbers.
    if (sample.agreeing >= best.agreeing) best = std::move(sample);
  }
  if (best.agreeing > 0 || best.records.empty()) return best;
  // One column, or rows too ragged to tell: go by the first line alone.
  const std::string_view first_line = best.records[0].cells[0].text;
  const std::size_t found = first_line.find_first_of(kSeparators);
  return take_sample(text, {found == std::string_view::npos ? '|' : first_line[found], newline});
}

/// Whether `mark` in this numeral could be a thousands separator, as in 1,234.
bool could_be_grouped(std::string_view numeral, char mark) {
  if (numeral.starts_with('-') || numeral.starts_with('+')) numeral.remove_prefix(1);
  const std::size_t position = numeral.find(mark);
  return position >= 1 && position <= 3 && numeral[0] != '0' && numeral.size() == position + 4 &&
         std::ranges::all_of(numeral.substr(position + 1), is_digit);
}

struct MarkEvidence {
  std::size_t certain = 0;
  std::string_view doubtful;
};

MarkEvidence evidence_for(char mark, const Sample& sample) {
  MarkEvidence evidence;
  for (const SampleRecord& record : sample.body()) {
    for (const CsvCell& cell : record.cells) {
      if (cell.text.find(mark) == std::string_view::npos || !parse_number(cell.text, mark))
        continue;
      if (could_be_grouped(cell.text, mark)) {
        evidence.doubtful = cell.text;
      } else {
        ++evidence.certain;
      }
    }
  }
  return evidence;
}

/// Numerals with the other mark stay text, and are reported if their column is used.
char choose_decimal_mark(const Sample& sample) {
  const MarkEvidence point = evidence_for('.', sample);
  const MarkEvidence comma = evidence_for(',', sample);
  if (point.certain + comma.certain > 0) return comma.certain > point.certain ? ',' : '.';
  if (sample.syntax.separator != ';') return '.';
  if (!point.doubtful.empty()) {
    fail(Fault::data, "In a file with semicolons, ", in_quotes(point.doubtful),
         " could hold a decimal point or a thousands separator. Set option decimal to point, or "
         "remove the thousands separators.");
  }
  return comma.doubtful.empty() ? '.' : ',';
}

}  // namespace

bool is_missing_marker(std::string_view cell) {
  if (cell.size() > 4) return false;
  const std::string word = lower_case(cell);
  return word.empty() || word == "na" || word == "." || word == "n/a" || word == "nan" ||
         word == "null" || word == "#n/a";
}

CsvLayout find_csv_layout(std::string_view text, OptionReader& options) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const auto decimal_choice = options.choice<std::size_t>(kDecimal);
  const Sample sample = choose_separator(text, options.choice<std::size_t>(kSeparator));
  if (sample.records.empty()) fail(Fault::data, "The file is empty. It needs a header row.");
  const SampleRecord& header = sample.records[sample.header];
  if (header.cells.size() > kMaxColumns) {
    fail(Fault::limit, "The file has more than the limit of ", kMaxColumns, " columns.");
  }

  CsvLayout layout;
  layout.syntax = sample.syntax;
  layout.body = header.after;
  for (const CsvCell& cell : header.cells) {
    if (!is_utf8(cell.text)) fail(Fault::data, "The file is not UTF-8 text. Save it as CSV UTF-8.");
    layout.names.push_back(cell.unescaped());
  }
  if (std::ranges::all_of(header.cells, is_numeral)) {
    fail(Fault::data, "The first row holds numbers. Add a header row that names the columns.");
  }
  layout.decimal_mark = decimal_choice > 0 ? ".,"[decimal_choice - 1] : choose_decimal_mark(sample);
  layout.holds_text.assign(layout.names.size(), 0);
  for (const SampleRecord& record : sample.body()) {
    for (std::size_t j = 0; j < std::min(record.cells.size(), layout.names.size()); ++j) {
      const std::string_view cell = record.cells[j].text;
      if (!parse_number(cell, layout.decimal_mark) && !is_missing_marker(cell)) {
        layout.holds_text[j] = 1;
      }
    }
  }
  return layout;
}

}  // namespace plateau
