// An HTML page that needs nothing outside itself. All text given to it is escaped.
#pragma once

#include "table/table.hpp"

namespace plateau {

class Page {
 public:
  void heading(std::string_view text);
  void paragraph(std::string_view text);
  void warning(std::string_view text);

  /// A table too wide to print is split, repeating its first `label_columns`.
  void table(const Table& table, std::size_t label_columns = 1);
  void figure(std::string_view svg, std::string_view caption);

  /// Puts `other`'s contents after this page's.
  void append(const Page& other) { body_ += other.body_; }

  std::string finish(std::string_view title) const;

 private:
  std::string body_;
};

}  // namespace plateau
