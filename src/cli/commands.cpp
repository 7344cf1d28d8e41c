#include "cli/commands.hpp"

#include <iostream>
#include <utility>
#include <vector>

#include "cli/input_output.hpp"

namespace plateau::cli {
namespace {

Model load_model(const Arguments& arguments) {
  Model model = Model::load(arguments.model_path);
  return arguments.coefficients.empty() ? std::move(model)
                                        : model.with_coefficients(arguments.coefficients);
}

void make_model(Model (*make)(const Table&, const Options&), const Arguments& arguments) {
  refuse_to_overwrite_data("--save", arguments.save_path, arguments);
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

}  // namespace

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
  const Model larger = Model::load(arguments.other_model_path);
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
