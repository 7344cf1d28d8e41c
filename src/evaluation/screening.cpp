#include "evaluation/screening.hpp"

#include "estimators/estimator.hpp"
#include "estimators/fit.hpp"
#include "evaluation/cohort.hpp"
#include "evaluation/effects.hpp"
#include "resampling/resampler.hpp"

namespace plateau {
namespace {

/// A column's name, as a formula must write it.
std::string as_term(const std::string& variable, const Table& data) {
  const bool is_plain = std::ranges::all_of(
      variable, [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); });
  return is_plain || data.find(variable) == nullptr ? variable : concat("`", variable, "`");
}

/// The item of option reference that concerns a variable, written bare or in factor().
std::string reference_for(const std::string& variable, const std::vector<std::string>& references) {
  const auto found = std::ranges::find_if(references, [&](std::string_view item) {
    const std::string_view name = trim(item.substr(0, item.find('=')));
    return equal_ignoring_case(variable, name) ||
           equal_ignoring_case(variable, concat("factor(", name, ")"));
  });
  return found == references.end() ? "" : concat('"', *found, '"');
}

std::vector<std::string> checked_references(OptionReader& options,
                                            const std::vector<std::string>& variables) {
  std::vector<std::string> references = split_list(options.text(kReference));
  for (const std::string& item : references) {
    if (std::ranges::all_of(variables, [&](const std::string& variable) {
          return reference_for(variable, {item}).empty();
        })) {
      fail(Fault::option, "Option reference has ", in_quotes(item),
           ", which names none of the variables being screened.");
    }
  }
  return references;
}

struct Screened {
  std::optional<Model> model = {};
  std::string problem = {};
};

/// A fault in one variable's data is its own result. One in the options ends the call.
Screened screen(const Table& data, const Options& options, Job& job) {
  OptionReader reader(options);
  try {
    return {fit(data, reader, job, {})};
  } catch (const Error& error) {
    if (error.fault() == Fault::cancelled || error.fault() == Fault::option) throw;
    return {.problem = error.what()};
  }
}

void add_rows(const std::string& variable, const Screened& screened, RowWriter& table) {
  const std::optional<Model>& model = screened.model;
  std::vector<Effect> effects = model ? effects_of(*model) : std::vector<Effect>();
  if (effects.empty()) {
    effects.push_back(
        {.part = "",
         .variable = variable,
         .level = "",
         .measure = "",
         .obstacle = model ? "It does not vary." : std::string_view(screened.problem)});
  }
  for (const Effect& effect : effects) {
    std::vector<RowWriter::Cell> cells = labels_and_figures(effect);
    for (const char* name : {"n", "aic"})
      cells.emplace_back(model ? model->report.statistics.first_number(name) : kMissing);
    cells.emplace_back(effect.obstacle);
    table.add(cells);
  }
}

}  // namespace

Table screening(Analysis& analysis) {
  const Table& data = analysis.data();
  for (const Option* option : {&kIncidence, &kLatency}) {
    if (analysis.options.is_set(*option))
      fail(Fault::option, "Screening writes option ", option->name,
           " itself. List the candidates in option variables.");
  }
  const std::vector<std::string> variables = chosen_variables(analysis);
  const std::vector<std::string> references = checked_references(analysis.options, variables);
  const bool has_cure = analysis.options.choice<Structure>(kStructure) != Structure::none;
  Options shared = analysis.hand_on_options();
  shared.set(kVariables, "");

  std::vector<Screened> results(variables.size());
  for_each_refit(variables.size(), data.row_count(), "Screening", analysis.job,
                 [&](std::size_t k, Job& job) {
                   Options options = shared;
                   options.set(kLatency, as_term(variables[k], data));
                   if (has_cure) options.set(kIncidence, as_term(variables[k], data));
                   options.set(kReference, reference_for(variables[k], references));
                   results[k] = screen(data, options, job);
                 });
  if (!results.empty() && std::ranges::none_of(results, [](const Screened& result) {
        return result.model.has_value();
      }))
    fail(Fault::data, results[0].problem);

  std::vector<Heading> headings = effect_headings();
  headings.insert(headings.end(), {"n", "aic", words("note")});
  RowWriter table(headings);
  for (std::size_t k = 0; k < variables.size(); ++k) add_rows(variables[k], results[k], table);
  return table.finish();
}

}  // namespace plateau
