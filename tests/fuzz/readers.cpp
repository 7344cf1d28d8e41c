// The targets for files, formulas and options.
#include <stdexcept>

#include "fuzz/client.hpp"
#include "fuzz/targets.hpp"
#include "model/json.hpp"
#include "model/model_file.hpp"

namespace fuzzing {
namespace {

Owned<plateau_table> parsed(std::string_view text) {
  const std::vector<char> bytes(text.begin(), text.end());  // with nothing readable after them

  return make<plateau_table>(plateau_table_parse_csv, bytes.data(), std::ssize(bytes),
                             options_from("").get());
}

void analyse(const plateau_model* model, const std::string& name, const plateau_options* options) {
  if (name == "predict") {
    make<plateau_table>(plateau_predict, model, small_trial(), options);
  } else if (name == "simulate") {
    make<plateau_table>(plateau_simulate, model, small_trial(), options);
  } else if (name == "draw") {
    make<plateau_table>(plateau_model_draw, model, options);
  } else if (name == "report") {
    make<plateau_text>(plateau_report, model, small_trial(), options);
  } else if (!make<plateau_text>(plateau_plot, model, small_trial(), name.c_str(), options)) {
    make<plateau_table>(plateau_analyse, model, small_trial(), name.c_str(), options);
  }
}

}  // namespace

void csv(std::string_view input) {
  const Owned<plateau_table> table = parsed(input);
  if (!table) return;
  for (const char* format : {"text", "json"})
    make<plateau_text>(plateau_table_format, table.get(), format);
  parsed(view_of(make<plateau_text>(plateau_table_format, table.get(), "csv")));
  const char* fit = input.size() % 2 == 0 ? "latency=." : "incidence=.\nlatency_model=weibull";
  tour(make<plateau_model>(plateau_fit, table.get(), options_from(fit).get()).get(), table.get());
}

void formula(std::string_view input) {
  const Owned<plateau_options> options = options_from("max_iterations=4");
  for (const char* part : {"incidence", "latency"})
    worked(plateau_options_set(options.get(), part, take_until(input, "\n").c_str()));
  tour(make<plateau_model>(plateau_fit, small_trial(), options.get()).get(), small_trial());
}

void options(std::string_view input) {
  const Owned<plateau_model> model =
      make<plateau_model>(plateau_fit, small_trial(), options_from(take_until(input, "\n:")).get());
  tour(model.get(), small_trial());
  const std::string name = take_until(input, "\n");
  analyse(model.get(), name, options_from(input).get());
}

void model_file(std::string_view input) {
  std::string text(input);
  try {
    text = plateau::model_file_text(plateau::parse_json(input)["model"]);
  } catch (const plateau::Error&) {
    text = input;
  }
  const Owned<plateau_model> model =
      make<plateau_model>(plateau_model_load_from_memory, text.data(), std::ssize(text));
  if (!model) return;
  tour(model.get(), small_trial());
  constexpr std::array kNames{"predict", "simulate", "draw",    "metrics", "nomogram",
                              "forest",  "trace",    "regions", "tree",    "residuals"};
  const std::size_t choice = input.size() % kNames.size();
  analyse(model.get(), kNames[choice],
          options_from(choice == 0 ? "quantity=uncured_mean" : "").get());
}

}  // namespace fuzzing
