// The plateau command. Its flags and their help come from the library's option records.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <iostream>

#include "cli/input_output.hpp"

namespace plateau::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

std::string replaced(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

/// Adds a flag for each library option that `call`, or the reading of its data, uses.
void add_flags_now(CLI::App& command, const std::string& call, Arguments& arguments) {
  const Table all = describe_options();
  const auto names = all.texts("name");
  const auto types = all.texts("type");
  const auto defaults = all.texts("default");
  const auto allowed = all.texts("allowed");
  const auto calls = all.texts("calls");
  const auto helps = all.texts("help");
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool for_reading = calls[i].find("read") != std::string::npos;
    const bool for_call = calls[i].find(call) != std::string::npos ||
                          (call == "compare" && calls[i].find("fit") != std::string::npos);
    const auto store = [&arguments, name = names[i], for_reading,
                        for_call](const std::string& value) {
      if (for_reading) arguments.reading[name] = value;
      if (for_call || !for_reading) arguments.options[name] = value;
    };
    std::string help = helps[i];
    if (types[i] == "choice") help += "\nTakes " + allowed[i] + ".";
    CLI::Option* flag =
        command.add_option_function<std::string>("--" + replaced(names[i], '_', '-'), store, help);
    flag->type_name(types[i])->default_str(defaults[i]);
    // Another command's flag is accepted unlisted, so that the library can say why it does not
    // apply.
    if (!for_reading && !for_call) flag->group("");
  }
  command.add_option("--progress", arguments.progress, "Show a progress bar on standard error.")
      ->check(CLI::IsMember({"auto", "always", "never"}))
      ->capture_default_str();
}

/// Making every command's flags would take longer than a small fit, so only the chosen one's are.
void add_library_flags(CLI::App& command, const std::string& call, Arguments& arguments) {
  command.preparse_callback(
      [&command, call, &arguments](std::size_t) { add_flags_now(command, call, arguments); });
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      void (*run)(const Arguments&), Arguments& arguments) {
  CLI::App* command = app.add_subcommand(name, description);
  command->add_option("--format", arguments.format, "How to print the result.")
      ->transform(CLI::IsMember({"text", "csv", "json", "markdown", "html"}, CLI::ignore_case))
      ->capture_default_str();
  command->callback([run, &arguments] { run(arguments); });
  return *command;
}

CLI::Option* add_data(CLI::App& command, Arguments& arguments) {
  return command.add_option("data", arguments.data_path, "A CSV file, or - for standard input.");
}

void add_model(CLI::App& command, Arguments& arguments) {
  command.add_option("model", arguments.model_path, "A saved model.")->required();
}

void add_table_flag(CLI::App& command, Arguments& arguments) {
  command.add_option(
      "--table", arguments.table,
      "Print one table in place of the summary: statistics, coefficients, cure_fraction, "
      "warnings, covariance, cholesky, profile, replicates, baseline, knots, inputs, path, "
      "path_coefficients, bandwidths, external, clusters, posterior, draws or regions.");
}

/// The commands that make a model.
void add_makers(CLI::App& app, Arguments& arguments) {
  CLI::App& fit = add_command(app, "fit", "Fit a model to a CSV file.", run_fit, arguments);
  CLI::App& specify =
      add_command(app, "specify", "Write a model down: --fixed gives every coefficient.",
                  run_specify, arguments);
  for (CLI::App* command : {&fit, &specify}) {
    add_data(*command, arguments)->required(command == &fit);
    command->add_option("--save", arguments.save_path, "Save the model to this file.");
    add_table_flag(*command, arguments);
    add_library_flags(*command, "fit", arguments);
  }
}

/// The commands that apply a saved model to a CSV file.
void add_appliers(CLI::App& app, Arguments& arguments) {
  CLI::App& predict =
      add_command(app, "predict", "Predict for each row of a CSV file.", run_predict, arguments);
  CLI::App& simulate =
      add_command(app, "simulate", "Simulate outcomes from a model.", run_simulate, arguments);
  CLI::App& likelihood =
      add_command(app, "likelihood", "Give a model's log-likelihood, score and Hessian.",
                  run_likelihood, arguments);
  for (CLI::App* command : {&predict, &simulate, &likelihood}) {
    add_model(*command, arguments);
    add_data(*command, arguments)->required(command != &simulate);
    command
        ->add_option("--coefficients", arguments.coefficients,
                     "Comma-separated values to use in place of the model's own.")
        ->delimiter(',')
        ->allow_extra_args(false);
    add_library_flags(*command, command == &likelihood ? "fit" : command->get_name(), arguments);
  }
}

/// The commands that analyse, validate and report.
void add_analyses(CLI::App& app, Arguments& arguments) {
  CLI::App& evaluate = add_command(app, "evaluate", "Measure how well a model predicts a CSV file.",
                                   run_evaluate, arguments);
  evaluate.add_option("--against", arguments.other_model_path,
                      "Give the differences from this saved model's metrics.");
  CLI::App& report = add_command(app, "report", "Write every analysis of a model as one HTML page.",
                                 run_report, arguments);
  for (CLI::App* command : {&evaluate, &report}) {
    add_model(*command, arguments);
    add_data(*command, arguments)->required();
  }
  CLI::App& analyse = add_command(
      app, "analyse", "Run one analysis of data, of a model, or of both.", run_analyse, arguments);
  CLI::App& plot = add_command(app, "plot", "Draw one analysis as SVG.", run_plot, arguments);
  for (CLI::App* command : {&analyse, &plot}) {
    command
        ->add_option("name", arguments.name,
                     "Such as kaplan_meier or nomogram. An unknown name lists them all.")
        ->required();
    add_data(*command, arguments);
    command->add_option("--model", arguments.model_path, "A saved model.");
  }
  for (CLI::App* command : {&report, &plot}) {
    command->remove_option(command->get_option("--format"));
    command->add_option("--output", arguments.output_path,
                        "Write to this file, not to standard output.");
  }
  for (CLI::App* command : {&evaluate, &report, &analyse, &plot})
    add_library_flags(*command, "analyse", arguments);

  CLI::App& design =
      add_command(app, "design", "Find a trial's size or power.", run_design, arguments);
  design.add_option("--model", arguments.model_path, "A saved model of historical data.");
  add_library_flags(design, "design", arguments);

  CLI::App& merge =
      add_command(app, "merge", "Add bootstrap replicates to a model.", run_merge, arguments);
  add_model(merge, arguments);
  merge
      .add_option("replicates", arguments.replicate_paths,
                  "CSV files from plateau analyse bootstrap.")
      ->required();
  merge.add_option("--save", arguments.save_path, "Save the model to this file.");
  add_table_flag(merge, arguments);
}

void add_commands(CLI::App& app, Arguments& arguments) {
  add_makers(app, arguments);
  add_appliers(app, arguments);
  add_analyses(app, arguments);

  CLI::App& show = add_command(app, "show", "Print a saved model's results.", run_show, arguments);
  add_model(show, arguments);
  add_table_flag(show, arguments);

  CLI::App& compare =
      add_command(app, "compare", "Fit many distributions and rank them.", run_compare, arguments);
  add_data(compare, arguments)->required();
  add_library_flags(compare, "compare", arguments);

  CLI::App& test = add_command(app, "test",
                               "Test a model against a larger one by likelihood ratio, or two "
                               "sampled ones by pseudo Bayes factor.",
                               run_test, arguments);
  add_model(test, arguments);
  test.add_option("larger", arguments.other_model_path, "A saved model that holds the first.")
      ->required();

  CLI::App& draw = add_command(app, "draw", "Draw coefficients for a sensitivity analysis.",
                               run_draw, arguments);
  add_model(draw, arguments);
  add_library_flags(draw, "draw", arguments);

  add_command(app, "options", "List every option.", run_options, arguments);
}

/// Names the nearest flag to the first unknown one.
std::string explain_extras(const CLI::App& app, const CLI::ExtrasError& error) {
  for (const std::string& extra : app.remaining(true)) {
    if (!extra.starts_with("--")) continue;
    const std::string name = replaced(extra.substr(2, extra.find('=') - 2), '-', '_');
    try {
      Options().set(name, "");
      return "Write " + extra + " as --" + replaced(name, '_', '-') +
             ", after a command that takes it.";
    } catch (const Error& unknown) {
      return replaced(unknown.what(), '_', '-');
    }
  }
  return error.what() + std::string(". Put quotes around a formula that holds spaces.");
}

int parse_and_run(std::vector<std::string> words) {
  Arguments arguments;
  CLI::App app("Cure models: survival analysis where some patients never have the event.",
               "plateau");
  app.set_version_flag("--version", version());
  app.require_subcommand(1);
  add_commands(app, arguments);
  try {
    std::ranges::reverse(words);  // as CLI11 takes them
    app.parse(words);
  } catch (const CLI::ExtrasError& error) {
    print_message("plateau: " + explain_extras(app, error));
    return kBadUsage;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (std::cout.flush()) return 0;
  print_message("plateau: the output could not be written.");
  return kFailed;
}

template <class Character>
int run(int argc, Character** argv) {
  try {
    std::vector<std::string> words;
    for (int i = 1; i < argc; ++i) {
      const std::u8string word = std::filesystem::path(argv[i]).u8string();
      words.emplace_back(word.begin(), word.end());
    }
    return parse_and_run(std::move(words));
  } catch (const std::exception& error) {
    print_message(std::string("plateau: ") + error.what());
    return kFailed;
  }
}

}  // namespace
}  // namespace plateau::cli

#ifdef _WIN32
// Only the wide arguments hold every character.
int wmain(int argc, wchar_t** argv) { return plateau::cli::run(argc, argv); }
#else
int main(int argc, char** argv) { return plateau::cli::run(argc, argv); }
#endif
