#include <algorithm>

#include "api/guard.hpp"
#include "table/csv_reader.hpp"
#include "table/markup.hpp"
#include "table/table_writer.hpp"

using namespace plateau;

namespace {

const Column& column_named(const plateau_table* table, const char* name) {
  return required(table, "table").table.at(required_text(name, "name"), "the call");
}

const Column& column_of_kind(const plateau_table* table, const char* name, bool text) {
  const Column& column = column_named(table, name);
  if (column.is_text() != text) {
    fail(Fault::argument, "Column ", in_quotes(column.name), " holds ",
         text ? "numbers, not text." : "text, not numbers.");
  }
  return column;
}

/// Checked before the values are touched, so that a wrong count is never read past.
void check_length(const Table& table, std::string_view name, int64_t count) {
  table.check_length(name, checked_count(count, "the column"));
}

template <class Cell>
void copy_column(const Buffer<Cell>& cells, Cell* out, int64_t capacity) {
  const std::span<Cell> target = required_array(out, capacity, "out");
  if (target.size() < cells.size()) {
    fail(Fault::argument, "The buffer holds ", capacity, " values, but the column has ",
         cells.size(), ".");
  }
  std::ranges::copy(cells, target.begin());
}

}  // namespace

plateau_status plateau_table_create(plateau_table** out) {
  return create(out, [] { return Table(); });
}

void plateau_table_free(plateau_table* table) { delete table; }

plateau_status plateau_table_add_numbers(plateau_table* table, const char* name,
                                         const double* values, int64_t count) {
  return plateau_table_add_matrix(table, &name, values, count, 1, PLATEAU_COLUMN_MAJOR);
}

plateau_status plateau_table_add_text(plateau_table* table, const char* name,
                                      const char* const* values, int64_t count) {
  return guarded([&] {
    Table& target = required(table, "table").table;
    check_length(target, required_text(name, "name"), count);
    std::vector<std::string_view> cells;
    cells.reserve(static_cast<std::size_t>(count));
    for (const char* value : required_array(values, count, "values")) {
      cells.emplace_back(value == nullptr ? "" : value);
    }
    target.add(text_column(name, cells));
  });
}

plateau_status plateau_table_add_matrix(plateau_table* table, const char* const* names,
                                        const double* values, int64_t rows, int64_t columns,
                                        int32_t layout) {
  return guarded([&] {
    Table& target = required(table, "table").table;
    if (layout != PLATEAU_COLUMN_MAJOR && layout != PLATEAU_ROW_MAJOR) {
      fail(Fault::argument, "The layout must be PLATEAU_COLUMN_MAJOR or PLATEAU_ROW_MAJOR.");
    }
    const std::size_t width = checked_count(columns, "names");
    target.check_room_for(width);
    std::vector<Column> added;
    for (const char* name : required_array(names, columns, "names")) {
      check_length(target, required_text(name, "name"), rows);
      const std::size_t height = required_array(values, rows, "values").size();
      const std::size_t first = added.size() * (layout == PLATEAU_ROW_MAJOR ? 1 : height);
      const std::size_t stride = layout == PLATEAU_ROW_MAJOR ? width : 1;
      Column column{.name = name, .numbers = Buffer<double>(height)};
      for (std::size_t i = 0; i < height; ++i) column.numbers[i] = values[first + i * stride];
      added.push_back(std::move(column));
    }
    target.add_all(std::move(added));
  });
}

plateau_status plateau_table_read_csv(const char* path, const plateau_options* options,
                                      plateau_table** out) {
  return create(out,
                [&] { return read_csv(&required(path, "path"), options_or_defaults(options)); });
}

plateau_status plateau_table_parse_csv(const char* bytes, int64_t size,
                                       const plateau_options* options, plateau_table** out) {
  return create(out, [&] {
    const std::span<const char> text = required_array(bytes, size, "bytes");
    return parse_csv({text.data(), text.size()}, options_or_defaults(options));
  });
}

plateau_status plateau_table_row_count(const plateau_table* table, int64_t* out) {
  return guarded([&] {
    required(out, "out") = static_cast<int64_t>(required(table, "table").table.row_count());
  });
}

plateau_status plateau_table_column_count(const plateau_table* table, int64_t* out) {
  return guarded(
      [&] { required(out, "out") = std::ssize(required(table, "table").table.columns()); });
}

plateau_status plateau_table_column_name(const plateau_table* table, int64_t column,
                                         const char** out) {
  return guarded([&] {
    const std::span<const Column> columns = required(table, "table").table.columns();
    required(out, "out") = columns[checked_position(column, columns.size(), "column")].name.c_str();
  });
}

plateau_status plateau_table_is_text(const plateau_table* table, const char* name, int32_t* out) {
  return guarded([&] { required(out, "out") = column_named(table, name).is_text() ? 1 : 0; });
}

plateau_status plateau_table_get_numbers(const plateau_table* table, const char* name, double* out,
                                         int64_t capacity) {
  return guarded([&] { copy_column(column_of_kind(table, name, false).numbers, out, capacity); });
}

plateau_status plateau_table_get_codes(const plateau_table* table, const char* name, int32_t* out,
                                       int64_t capacity) {
  return guarded([&] { copy_column(column_of_kind(table, name, true).codes, out, capacity); });
}

plateau_status plateau_table_get_text(const plateau_table* table, const char* name, int64_t row,
                                      const char** out) {
  return guarded([&] {
    const Column& column = column_of_kind(table, name, true);
    const std::size_t position = checked_position(row, column.size(), "row");
    required(out, "out") = column.is_missing(position) ? "" : column.label(position).c_str();
  });
}

plateau_status plateau_table_format(const plateau_table* table, const char* format,
                                    plateau_text** out) {
  return create(out, [&] {
    const Table& source = required(table, "table").table;
    const std::string name = lower_case(required_text(format, "format"));
    if (name == "markdown") return to_markdown(source);
    if (name == "html") return to_html(source);
    const Format chosen = checked_format(format, ", markdown, html");
    if (chosen == Format::text) return to_text(source);
    return chosen == Format::csv ? to_csv(source) : to_json(source);
  });
}
