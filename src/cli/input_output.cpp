#include "cli/input_output.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace plateau::cli {
namespace {

std::filesystem::path path_of(const std::string& utf8) {
  return std::u8string(utf8.begin(), utf8.end());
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
  return std::filesystem::equivalent(path_of(one), path_of(other), no_such_file);
}

}  // namespace

Options make_options(const std::map<std::string, std::string>& values, ProgressBar& bar) {
  Options options;
  for (const auto& [name, value] : values) options.set(name, value);
  options.set_progress([&bar](const char* stage, double fraction) {
    bar.show(stage, fraction);
    return true;
  });
  return options;
}

Table read_data(const Arguments& arguments, ProgressBar& bar) {
  if (arguments.data_path.empty()) return {};
  const Options options = make_options(arguments.reading, bar);
  if (arguments.data_path != "-") return Table::read_csv(arguments.data_path, options);
  return Table::parse_csv(read_standard_input(), options);
}

void print_table(const std::string& name, const Table& table, const Table& warnings,
                 const std::string& format) {
  if (format == "json") {
    std::cout << "{\n\"" << name << "\": " << table.format("json");
    if (name != "warnings") std::cout << ",\n\"warnings\": " << warnings.format("json");
    std::cout << "\n}\n";
    return;
  }
  if (name != "warnings") print_warnings(warnings);
  std::cout << table.format(format);
}

void print_model(const Model& model, const Arguments& arguments) {
  const bool whole =
      arguments.table.empty() || (arguments.table == "statistics" && arguments.format == "json");
  if (whole && (arguments.format == "text" || arguments.format == "json")) {
    std::cout << model.summary(arguments.format);
    return;
  }
  const std::string name = whole ? "coefficients" : arguments.table;
  print_table(name, model.table(name), model.table("warnings"), arguments.format);
}

Table no_warnings() {
  Table table;
  table.add_text("code", {}).add_text("message", {});
  return table;
}

void print_message(std::string message) {
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  std::cerr << message << '\n';
}

void print_warnings(const Table& warnings) {
  for (std::size_t row = 0; row < warnings.row_count(); ++row) {
    print_message("Warning (" + warnings.text("code", row) + "): " + warnings.text("message", row));
  }
}

void refuse_to_overwrite_data(const std::string& flag, const std::string& path,
                              const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.replicate_paths;
  inputs.push_back(arguments.data_path);
  if (arguments.options.contains("life_table"))
    inputs.push_back(arguments.options.at("life_table"));
  if (std::ranges::any_of(inputs,
                          [&](const std::string& input) { return is_same_file(path, input); })) {
    throw Error(PLATEAU_ERROR_FILE, flag + " names the data file. Choose another name.");
  }
}

void check_output_path(const Arguments& arguments) {
  refuse_to_overwrite_data("--output", arguments.output_path, arguments);
  if (is_same_file(arguments.output_path, arguments.model_path))
    throw Error(PLATEAU_ERROR_FILE, "--output names the model file. Choose another name.");
}

void write_output(const std::string& text, const Arguments& arguments) {
  if (arguments.output_path.empty()) {
    std::cout << text;
    return;
  }
  // An old file is replaced only by a whole new one.
  namespace fs = std::filesystem;
  const fs::path named = path_of(arguments.output_path);
  const bool replaces = fs::is_regular_file(named);
  const fs::path target = replaces ? fs::canonical(named) : named;
  const fs::path draft = replaces ? fs::path(target) += ".plateau-draft" : target;
  std::ofstream file(draft, std::ios::binary);
  std::error_code ignored;
  if (replaces) fs::permissions(draft, fs::status(target).permissions(), ignored);
  file << text;
  file.close();
  if (!file) {
    const std::string cause = std::generic_category().message(errno);
    if (fs::is_regular_file(draft)) fs::remove(draft, ignored);
    throw Error(PLATEAU_ERROR_FILE,
                "Cannot write \"" + arguments.output_path + "\": " + cause + ".");
  }
  if (replaces) fs::rename(draft, target);
}

}  // namespace plateau::cli
