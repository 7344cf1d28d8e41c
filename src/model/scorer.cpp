#include "model/scorer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "design/outcomes.hpp"

namespace plateau {
namespace {

const Quantity& choose_quantity(const Model& model, OptionReader& options) {
  std::string_view name = options.text(kQuantity);
  if (name == "auto") name = options.is_set(kTimes) || !model.has_cure() ? "survival" : "cure";
  const Quantity& quantity = find_quantity(name);
  if (quantity.needs_cure && !model.has_cure()) {
    fail(Fault::option, "Quantity ", name,
         " needs a model with cure, but this one has structure none.");
  }
  return quantity;
}

}  // namespace

std::string_view text_or_fitted(OptionReader& options, const Model& model, const Option& option) {
  return options.is_set(option) ? options.text(option) : model.setting(option);
}

Scorer::Scorer(std::shared_ptr<const Model> model, OptionReader& options)
    : model_(std::move(model)),
      quantity_(&choose_quantity(*model_, options)),
      z_(two_sided_z(options.number(kLevel))),
      inputs_(model_->encoding.inputs) {
  for (std::size_t i = 0; i < model_->encoding.designs.size(); ++i) {
    if (!quantity_->parts.include(*model_, i)) continue;
    const std::vector<std::size_t>& read = model_->encoding.designs[i].inputs;
    needed_.insert(needed_.end(), read.begin(), read.end());
  }
  std::ranges::sort(needed_);
  needed_.erase(std::unique(needed_.begin(), needed_.end()), needed_.end());
  read_arguments(options);
  read_history(options);
  for (const std::size_t i : needed_) {
    const Input& input = inputs_[i];
    safe_ranges_.push_back({i, input.levels.empty() ? input.minimum : kMissing, input.maximum});
  }
  options.accept_if_same(model_->report.settings);
}

void Scorer::read_arguments(OptionReader& options) {
  const Latency& latency = *model_->latency;
  if (quantity_->argument == Argument::none) {
    arguments_ = {kMissing};
    questions_.resize(1);
  } else if (quantity_->argument == Argument::probability) {
    arguments_ = options.numbers(kProbabilities);
    for (const double probability : arguments_) questions_.push_back({.probability = probability});
  } else {
    arguments_ = options.numbers(kTimes);
    if (arguments_.empty()) {
      fail(Fault::option, "Quantity ", quantity_->name, " needs option times, such as 1,5.");
    }
    for (const double time : arguments_) {
      questions_.push_back({.at = latency.moment(time)});
      if (quantity_->argument == Argument::integral_to_time) {
        questions_.back().rule = rules_.emplace_back(latency.quadrature(time));
      }
    }
  }
}

std::size_t Scorer::add_history_input(Input input) {
  needed_.push_back(inputs_.size());
  inputs_.push_back(std::move(input));
  return needed_.back();
}

void Scorer::read_history(OptionReader& options) {
  const auto time_input = [](std::string_view name) {
    return Input{.name = std::string(name),
                 .minimum = 0,
                 .maximum = kMaxMagnitude,
                 .range_is_binding = true};
  };
  if (quantity_->history == History::outcome) {
    survived_input_ = add_history_input(time_input(text_or_fitted(options, *model_, kTime)));
    event_input_ = add_history_input(
        {.name = std::string(text_or_fitted(options, *model_, kEvent)), .levels = {0, 1}});
  }
  if (quantity_->history != History::survived) return;

  const std::string_view survived = options.text(kSurvived);
  const bool is_its_argument = quantity_->argument == Argument::none;
  if (survived.empty() && is_its_argument && options.is_set(kTimes)) {
    arguments_ = options.numbers(kTimes);
    questions_.clear();
    for (const double time : arguments_) {
      questions_.push_back({.survived = model_->latency->moment(time)});
    }
  } else if (survived.empty()) {
    fail(Fault::option, "Quantity ", quantity_->name,
         " needs option survived: the time already survived, as a number or a column name.");
  } else if (const std::optional<double> time = parse_number(survived)) {
    if (!(*time >= 0 && *time <= kMaxMagnitude)) {
      fail(Fault::option, "Option survived cannot be ", survived, ": a time is not negative.");
    }
    for (Question& question : questions_) question.survived = model_->latency->moment(*time);
    if (is_its_argument) arguments_ = {*time};
  } else {
    survived_input_ = add_history_input(time_input(survived));
  }
}

inline RowStatus Scorer::check(const double* patient) const {
  RowStatus status = RowStatus::ok;
  for (const auto& [i, minimum, maximum] : safe_ranges_) {
    if (patient[i] >= minimum && patient[i] <= maximum) [[likely]] {
      continue;
    }
    status = std::max(status, inputs_[i].check(patient[i]));
  }
  return status;
}

Question Scorer::with_history(Question question, const double* patient) const {
  if (survived_input_) question.survived = model_->latency->moment(patient[*survived_input_]);
  question.had_event = event_input_ && patient[*event_input_] != 0;
  return question;
}

[[gnu::always_inline]] inline RowStatus Scorer::answer(const Curves& curves,
                                                       const Question& question, const Scores& out,
                                                       std::size_t index) const {
  const double estimate = out.estimates[index] = quantity_->value(curves, question, {});
  RowStatus status = std::max(question.at.time, question.survived.time) > model_->follow_up
                         ? RowStatus::beyond_follow_up
                         : RowStatus::ok;
  if (quantity_->argument == Argument::probability && estimate > model_->follow_up) {
    status = std::isinf(estimate) ? RowStatus::not_reached : RowStatus::beyond_follow_up;
  }
  // An undetermined estimate is marked whether or not its interval is wanted.
  if (out.lower != nullptr || model_->uncertainty.has_flat_directions()) {
    const Interval interval = find_interval(*quantity_, curves, question, estimate, z_);
    if (std::isnan(interval.lower)) status = RowStatus::not_identified;
    if (out.lower != nullptr) {
      out.lower[index] = interval.lower;
      out.upper[index] = interval.upper;
    }
  }
  return std::isnan(estimate) ? RowStatus::invalid_value : status;
}

void Scorer::score(const double* patient, const Scores& out) const {
  RowStatus status = check(patient);
  if (status < RowStatus::missing_value) {
    const Curves curves(*model_, patient, quantity_->parts);
    if (curves.defined()) {
      for (std::size_t i = 0; i < questions_.size(); ++i) {
        const RowStatus found = survived_input_
                                    ? answer(curves, with_history(questions_[i], patient), out, i)
                                    : answer(curves, questions_[i], out, i);
        if (out.statuses != nullptr)
          out.statuses[i] = static_cast<int32_t>(std::max(status, found));
      }
      return;
    }
    status = RowStatus::invalid_value;
  }
  for (double* values : {out.estimates, out.lower, out.upper}) {
    if (values != nullptr) std::fill_n(values, questions_.size(), kMissing);
  }
  if (out.statuses != nullptr) {
    std::fill_n(out.statuses, questions_.size(), static_cast<int32_t>(status));
  }
}

}  // namespace plateau
