#include "model/inquiry.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "design/outcomes.hpp"

namespace plateau {
namespace {

/// After selection, only the columns that were kept count.
void list_inputs(const Model& model, std::size_t part, std::vector<std::size_t>& inputs) {
  const Design& design = model.encoding.designs[part];
  if (!model.is_selected() || design.spec.as_features) {
    inputs.insert(inputs.end(), design.inputs.begin(), design.inputs.end());
    return;
  }
  std::size_t index = model.encoding.first_coefficient(part);
  for (const DesignColumn& column : design.columns) {
    if (model.coefficients[index++] != 0) column.list_inputs(inputs);
  }
  for (const DesignColumn& offset : design.offsets) offset.list_inputs(inputs);
}

}  // namespace

const Quantity& choose_quantity(const Model& model, OptionReader& options) {
  std::string_view name = options.text(kQuantity);
  if (name == "auto") name = options.is_set(kTimes) || !model.has_cure() ? "survival" : "cure";
  const Quantity& quantity = find_quantity(name);
  if (quantity.has(kNeedsCure) && !model.has_cure()) {
    fail(Fault::option, "Quantity ", name,
         " needs a model with cure, but this one has structure none.");
  }
  if (quantity.has(kNeedsSmooth) && model.latency->is_stepped()) {
    fail(Fault::option, "Quantity ", name,
         " needs a parametric or spline latency_model, but this model's curve moves in steps.");
  }
  if (name == "latency_predictor" && !model.has_latency_terms())
    fail(Fault::option,
         "Quantity latency_predictor needs a latency with coefficients. Use uncured_survival.");
  if (quantity.history == History::outcome && model.has_start_stop_rows()) {
    fail(Fault::option, "Quantity ", name,
         " takes a row as a whole patient, but the model was fitted to start-stop rows. Use "
         "conditional_cure, which holds the covariates constant.");
  }
  if (quantity.history == History::outcome &&
      (model.life_table || !model.setting(kExpectedHazard).empty())) {
    fail(Fault::option, "Quantity ", name,
         " does not suit relative survival, in which the cured die too. Use conditional_cure.");
  }
  return quantity;
}

Inquiry::Inquiry(std::shared_ptr<const Model> asked, const Quantity& wanted, OptionReader& options,
                 Parts also)
    : model(std::move(asked)),
      quantity(&wanted),
      z(two_sided_z(options.number(kLevel))),
      inputs(model->encoding.inputs) {
  // In a non-mixture model, or with cluster effects, the survival of the uncured depends on the
  // incidence too.
  const bool entangled =
      (wanted.group == Group::uncured && model->structure == Structure::nonmixture) ||
      model->cluster;
  scenario.parts = {wanted.parts.incidence || also.incidence || entangled,
                    wanted.parts.latency || also.latency};
  for (std::size_t i = 0; i < model->encoding.designs.size(); ++i) {
    if (!scenario.parts.include(*model, i)) continue;
    list_inputs(*model, i, needed);
  }
  std::ranges::sort(needed);
  needed.erase(std::unique(needed.begin(), needed.end()), needed.end());
  read_scenario(options);
  read_questions(options);
  read_history(options);
  for (const std::size_t i : needed) {
    safe_ranges_.push_back(
        {i, inputs[i].levels.empty() ? inputs[i].minimum : kMissing, inputs[i].maximum});
  }
}

std::size_t Inquiry::add_input(Input input) {
  needed.push_back(inputs.size());
  inputs.push_back(std::move(input));
  return needed.back();
}

void Inquiry::read_scenario(OptionReader& options) {
  if (model->cluster && options.boolean(kConditional))
    scenario.cluster_input = add_input(*model->cluster);
  const bool smooth = !model->latency->is_stepped();
  const bool reads_background =
      quantity->group == Group::all_causes || quantity->group == Group::expected;
  const bool is_whole_curve =
      quantity->parts.latency && quantity->parts.incidence && !quantity->has(kNeedsCure);
  if (is_whole_curve && options.is_set(kCuredAfter))
    scenario.cured_after = options.number(kCuredAfter);

  if (options.boolean(kBackground) && smooth && reads_background) {
    const auto table = options.is_set(kLifeTable)
                           ? std::make_shared<const LifeTable>(LifeTable::read(options))
                           : model->life_table;
    if (table) scenario.background.emplace(table, options);
  }
  // The fit's own options may still be set, for a quantity that background mortality cannot affect.
  if (model->life_table && !reads_background) options.text(kLifeTable);
  if (!scenario.background) {
    if (quantity->has(kNeedsBackground))
      fail(Fault::option, "Quantity ", quantity->name,
           " needs option life_table, and background true.");
    const bool lacks_other_deaths =
        !model->setting(kExpectedHazard).empty() && options.boolean(kBackground);
    if (lacks_other_deaths && reads_background && quantity->has(kTakesHorizon)) {
      fail(Fault::option, "Quantity ", quantity->name,
           " would leave out deaths from other causes, since the model was fitted with "
           "expected_hazard. "
           "Give option life_table, or set background to false for the net result.");
    }
    return;
  }
  scenario.background_input = inputs.size();
  for (const Input& input : scenario.background->inputs()) add_input(input);
}

void Inquiry::read_questions(OptionReader& options) {
  Question common{.group = quantity->group};
  if (quantity->has(kTakesHorizon) && options.is_set(kHorizon))
    common.horizon = options.number(kHorizon);
  if (quantity->has(kTakesDiscount)) {
    common.years_per_unit = days_in_unit(options, kTimeUnit, concat("Quantity ", quantity->name)) /
                            options.number(kDaysPerYear);
    common.discount_rate = std::log1p(options.number(kDiscount)) * common.years_per_unit;
  }
  const bool times_are_survived = quantity->argument == Argument::none &&
                                  quantity->history == History::survived &&
                                  options.is_set(kTimes) && !options.is_set(kSurvived);
  if (quantity->argument == Argument::probability) {
    arguments = options.numbers(kProbabilities);
    if (arguments.empty()) arguments = {quantity->has(kNeedsCure) ? 0.95 : 0.5};
  } else if (quantity->argument != Argument::none || times_are_survived) {
    arguments = options.numbers(kTimes);
    if (arguments.empty())
      fail(Fault::option, "Quantity ", quantity->name, " needs option times, such as 1,5.");
  } else {
    arguments.assign(1, kMissing);
  }
  for (const double argument : arguments) {
    Question& question = questions.emplace_back(common);
    if (quantity->argument == Argument::probability) {
      question.probability = argument;
    } else if (!std::isnan(argument)) {
      (times_are_survived ? question.survived : question.at) = model->latency->moment(argument);
    }
    if (quantity->argument == Argument::integral_to_time)
      question.rule = rules_.emplace_back(model->latency->quadrature(argument));
  }
}

void Inquiry::read_history(OptionReader& options) {
  const auto time_input = [](std::string_view name) {
    return Input{.name = std::string(name),
                 .minimum = 0,
                 .maximum = kMaxMagnitude,
                 .range_is_binding = true};
  };
  if (quantity->history == History::outcome) {
    survived_input = add_input(time_input(options.text(kTime)));
    event_input = add_input({.name = std::string(options.text(kEvent)), .levels = {0, 1}});
  }
  if (quantity->history != History::survived) return;

  const std::string_view survived = options.text(kSurvived);
  const bool is_its_argument = quantity->argument == Argument::none;
  if (survived.empty()) {
    if (is_its_argument && options.is_set(kTimes)) return;
    fail(Fault::option, "Quantity ", quantity->name,
         " needs option survived: the time already survived, as a number or a column name.");
  }
  const std::optional<double> time = parse_number(survived);
  if (!time) {
    survived_input = add_input(time_input(survived));
    return;
  }
  if (!(*time >= 0 && *time <= kMaxMagnitude))
    fail(Fault::option, "Option survived cannot be ", survived, ": a time is not negative.");
  for (Question& question : questions) question.survived = model->latency->moment(*time);
  if (is_its_argument) arguments.assign(1, *time);
}

Question Inquiry::question_for(std::size_t index, const double* patient) const {
  Question question = questions[index];
  if (survived_input) question.survived = model->latency->moment(patient[*survived_input]);
  question.had_event = event_input && patient[*event_input] != 0;
  return question;
}

}  // namespace plateau
