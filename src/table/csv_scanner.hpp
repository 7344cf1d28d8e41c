// Splits CSV text into records and cells (RFC 4180, with any separator and padded cells).
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace plateau {

struct CsvSyntax {
  char separator = ',';
  char newline = '\n';
};

struct CsvCell {
  std::string_view text;  ///< without padding or enclosing quotes; inner quotes are still doubled
  bool quoted = false;

  std::string unescaped() const;
};

/// Removes the first record from `text` and returns it without its line end. A quote that is
/// never closed ends at its line, and stays in the text of its cell.
std::string_view take_record(std::string_view& text, CsvSyntax syntax);

/// Walks the cells of one record.
class CsvCells {
 public:
  CsvCells(std::string_view record, char separator) : rest_(record), separator_(separator) {}

  bool done() const { return done_; }
  CsvCell next();

  /// The unread text, for a caller that can recognise a cell faster.
  std::string_view rest() const { return rest_; }

  /// Moves past a cell of `length` bytes. Returns false, and stays, if the cell is longer.
  bool skip_cell(std::size_t length) {
    if (length < rest_.size() && rest_[length] != separator_) return false;
    done_ = length == rest_.size();
    rest_.remove_prefix(done_ ? length : length + 1);
    return true;
  }

 private:
  std::string_view rest_;
  char separator_;
  bool done_ = false;
};

/// Whether a record holds nothing but separators, empty quotes and spaces.
bool is_blank_record(std::string_view record, char separator);

}  // namespace plateau
