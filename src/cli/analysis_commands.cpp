// The commands that analyse, validate and report.
#include <optional>

#include "cli/input_output.hpp"

namespace plateau::cli {
namespace {

/// All that such a command is given, loaded.
struct Inputs {
  explicit Inputs(const Arguments& arguments)
      : bar(arguments.progress), options(make_options(arguments.options, bar)) {
    check_output_path(arguments);
    if (!arguments.model_path.empty()) model = Model::load(arguments.model_path);
    data = read_data(arguments, bar);
  }

  const Model& required_model() const {
    if (!model) throw Error(PLATEAU_ERROR_ARGUMENT, "The model's file name is empty.");
    return *model;
  }
  Table warnings() const { return model ? model->table("warnings") : no_warnings(); }

  void print(const std::string& name, const Table& table, const Arguments& arguments) {
    bar.clear();
    print_table(name, table, warnings(), arguments.format);
  }
  void write(const std::string& text, const Arguments& arguments) {
    bar.clear();
    print_warnings(warnings());
    write_output(text, arguments);
  }

  ProgressBar bar;
  Options options;
  std::optional<Model> model;
  Table data;
};

}  // namespace

void run_evaluate(const Arguments& arguments) {
  Inputs in(arguments);
  const Model& model = in.required_model();
  in.print("metrics",
           arguments.other_model_path.empty()
               ? model.evaluate(in.data, in.options)
               : evaluate_pair(model, Model::load(arguments.other_model_path), in.data, in.options),
           arguments);
}

void run_analyse(const Arguments& arguments) {
  Inputs in(arguments);
  const std::string& name = arguments.name;
  in.print(
      name,
      in.model ? in.model->analyse(name, in.data, in.options) : analyse(name, in.data, in.options),
      arguments);
}

void run_plot(const Arguments& arguments) {
  Inputs in(arguments);
  const std::string& name = arguments.name;
  in.write(in.model ? in.model->plot(name, in.data, in.options) : plot(name, in.data, in.options),
           arguments);
}

void run_report(const Arguments& arguments) {
  Inputs in(arguments);
  in.write(in.required_model().report(in.data, in.options), arguments);
}

void run_design(const Arguments& arguments) {
  Inputs in(arguments);
  in.print("trial_design", in.model ? in.model->design_trial(in.options) : design_trial(in.options),
           arguments);
}

void run_merge(const Arguments& arguments) {
  refuse_to_overwrite_data("--save", arguments.save_path, arguments);
  Model model = Model::load(arguments.model_path);
  for (const std::string& path : arguments.replicate_paths)
    model = model.with_replicates(Table::read_csv(path));
  if (!arguments.save_path.empty()) model.save(arguments.save_path);
  print_model(model, arguments);
}

}  // namespace plateau::cli
