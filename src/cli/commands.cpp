#include "cli/commands.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <utility>
#include <vector>

#include "cli/progress_bar.hpp"
#include "plateau/plateau.hpp"

namespace plateau::cli {
namespace {

Options make_options(const std::map<std::string, std::string>& values, ProgressBar& bar) {
  Options options;
  for (const auto& [name, value] : values) options.set(name, value);
  options.set_progress([&bar](const char* stage, double fraction) {
    bar.show(stage, fraction);
    return true;
  });
  return options;
}

std::string read_standard_input() {
  std::string text;
  std::vector<char> piece(std::size_t{1} << 20U);
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stdin))
    text.append(piece.data(), count);
  if (std::ferror(stdin) != 0) throw Error(PLATEAU_ERROR_FILE, "Cannot read standard input.");
  return text;
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code no_such_file;
  return std::filesystem::equivalent(std::u8string(one.begin(), one.end()),
                                     std::u8string(other.begin(), other.end()), no_such_file);
}

Table read_data(const Arguments& arguments, ProgressBar& bar) {
  if (arguments.data_path.empty()) return {};
  const Options options = make_options(arguments.reading, bar);
  if (arguments.data_path != "-") return Table::read_csv(arguments.data_path, options);
  return Table::parse_csv(read_standard_input(), options);
}

/// JSON carries the warnings beside the result. Other formats leave them to standard error.
void print_table(const std::string& name, const Table& table, const Table& warnings,
                 const std::string& format) {
  if (format == "json") {
    std::cout << "{\n\"" << name << "\": " << table.format("json");
    if (name != "warnings") std::cout << ",\n\"warnings\": " << warnings.format("json");
    std::cout << "\n}\n";
    return;
  }
  const std::vector<std::string> codes = warnings.texts("code");
  const std::vector<std::string> messages = warnings.texts("message");
  for (std::size_t i = 0; i < codes.size() && name != "warnings"; ++i) {
    print_message("Warning (" + codes[i] + "): " + messages[i]);
  }
  std::cout << table.format(format);
}

void print_model(const Model& model, const Arguments& arguments) {
  const bool whole =
      arguments.table.empty() || (arguments.table == "statistics" && arguments.format == "json");
  if (whole && arguments.format != "csv") {
    std::cout << model.summary(arguments.format);
    return;
  }
  const std::string name = whole ? "coefficients" : arguments.table;
  print_table(name, model.table(name), model.table("warnings"), arguments.format);
}

Model load_model(const Arguments& arguments) {
  Model model = Model::load(arguments.model_path);
  return arguments.coefficients.empty() ? std::move(model)
                                        : model.with_coefficients(arguments.coefficients);
}

void make_model(Model (*make)(const Table&, const Options&), const Arguments& arguments) {
  const auto life_table = arguments.options.find("life_table");
  if (is_same_file(arguments.save_path, arguments.data_path) ||
      (life_table != arguments.options.end() &&
       is_same_file(arguments.save_path, life_table->second))) {
    throw Error(PLATEAU_ERROR_FILE,
                "--save names the data file. Choose another name for the model.");
  }
  ProgressBar bar(arguments.progress);
  const Options options = make_options(arguments.options, bar);
  const Model model = make(read_data(arguments, bar), options);
  bar.clear();
  if (!arguments.save_path.empty()) model.save(arguments.save_path);
  print_model(model, arguments);
}

void apply_model(const std::string& name, Table (Model::*apply)(const Table&, const Options&) const,
                 const Arguments& arguments) {
  ProgressBar bar(arguments.progress);
  const Options options = make_options(arguments.options, bar);
  const Model model = load_model(arguments);
  const Table result = (model.*apply)(read_data(arguments, bar), options);
  bar.clear();
  print_table(name, result, model.table("warnings"), arguments.format);
}

Table no_warnings() {
  Table table;
  table.add_text("code", {}).add_text("message", {});
  return table;
}

}  // namespace

void print_message(std::string message) {
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  std::cerr << message << '\n';
}

void run_fit(const Arguments& arguments) { make_model(Model::fit, arguments); }
void run_specify(const Arguments& arguments) { make_model(Model::specify, arguments); }
void run_show(const Arguments& arguments) { print_model(load_model(arguments), arguments); }
void run_predict(const Arguments& arguments) {
  apply_model("predictions", &Model::predict, arguments);
}
void run_likelihood(const Arguments& arguments) {
  apply_model("likelihood", &Model::likelihood, arguments);
}
void run_simulate(const Arguments& arguments) {
  apply_model("simulation", &Model::simulate, arguments);
}

void run_compare(const Arguments& arguments) {
  ProgressBar bar(arguments.progress);
  const Options options = make_options(arguments.options, bar);
  const Table ranking = compare(read_data(arguments, bar), options);
  bar.clear();
  print_table("comparison", ranking, no_warnings(), arguments.format);
}

void run_test(const Arguments& arguments) {
  const Model larger = Model::load(arguments.larger_model_path);
  print_table("test", likelihood_ratio(load_model(arguments), larger), larger.table("warnings"),
              arguments.format);
}

void run_draw(const Arguments& arguments) {
  ProgressBar bar(arguments.progress);
  const Model model = load_model(arguments);
  print_table("draws", model.draw(make_options(arguments.options, bar)), model.table("warnings"),
              arguments.format);
}

void run_options(const Arguments& arguments) {
  const Table all = describe_options();
  if (arguments.format != "text") {
    std::cout << all.format(arguments.format) << (arguments.format == "json" ? "\n" : "");
    return;
  }
  std::cout << "| Option | Takes | Default | Used by | Meaning |\n|---|---|---|---|---|\n";
  std::vector<std::vector<std::string>> columns;
  for (const char* name : {"name", "allowed", "default", "calls", "help"}) {
    columns.push_back(all.texts(name));
  }
  for (std::size_t row = 0; row < all.row_count(); ++row) {
    for (const std::vector<std::string>& column : columns) std::cout << "| " << column[row] << ' ';
    std::cout << "|\n";
  }
}

}  // namespace plateau::cli
