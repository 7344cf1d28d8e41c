// What the prediction options ask of a model, worked out once for any number of patients.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/quantities.hpp"

namespace plateau {

inline constexpr Option kTimes{
    .name = "times",
    .type = OptionType::numbers,
    .calls = kPredictCall | kAnalyseCall,
    .minimum = 0,
    .maximum = kMaxMagnitude,
    .help = "Times to predict or evaluate at, in the units of the fitted data."};

inline constexpr Option kProbabilities{
    .name = "probabilities",
    .type = OptionType::numbers,
    .calls = kPredictCall,
    .minimum = 1e-12,
    .maximum = 1,
    .help =
        "For quantiles, the shares who have had the event (otherwise 0.5). For time_to_cure, the "
        "chances of being cured (0.95)."};

inline constexpr Option kSurvived{
    .name = "survived",
    .calls = kPredictCall,
    .help = "For conditional quantities: the time already survived, as a number or a column name."};

inline constexpr Option kHorizon{
    .name = "horizon",
    .type = OptionType::number,
    .calls = kPredictCall,
    .minimum = 0,
    .help =
        "For means and life-years: the time at which to stop counting. Otherwise there is none."};

inline constexpr Option kDiscount{
    .name = "discount",
    .type = OptionType::number,
    .calls = kPredictCall,
    .default_value = "0",
    .minimum = 0,
    .maximum = 0.5,
    .help = "For life_years: the yearly discount rate, such as 0.035."};

inline constexpr Option kCuredAfter{.name = "cured_after",
                                    .type = OptionType::number,
                                    .calls = kPredictCall,
                                    .minimum = 0,
                                    .help =
                                        "Treat anyone still event-free at this time as cured: only "
                                        "background mortality acts after it."};

inline constexpr Option kConditional{
    .name = "conditional",
    .type = OptionType::boolean,
    .calls = kPredictCall,
    .default_value = "false",
    .help = "With cluster effects: predict for each row's own cluster, not for an unknown one."};

inline constexpr Option kBackground{
    .name = "background",
    .type = OptionType::boolean,
    .calls = kPredictCall | kSimulateCall,
    .default_value = "true",
    .help = "Apply the life table, if there is one. Without it, results are net of other causes."};

struct Inquiry {
  /// `options` must inherit the model's settings.
  Inquiry(std::shared_ptr<const Model> asked, const Quantity& wanted, OptionReader& options,
          Parts also = {false, false});
  Inquiry(Inquiry&&) = default;
  Inquiry& operator=(Inquiry&&) = default;
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;
  ~Inquiry() = default;

  /// The worst status among the inputs that are read.
  RowStatus check(const double* patient) const {
    RowStatus status = RowStatus::ok;
    for (const auto& [i, minimum, maximum] : safe_ranges_) {
      if (patient[i] >= minimum && patient[i] <= maximum) [[likely]] {
        continue;
      }
      status = std::max(status, inputs[i].check(patient[i]));
    }
    return status;
  }

  /// Question `index` with the patient's own history filled in.
  Question question_for(std::size_t index, const double* patient) const;

  std::shared_ptr<const Model> model;
  const Quantity* quantity;
  Scenario scenario;
  double z;
  std::vector<Input> inputs;        ///< the model's, then any of the life table and of the history
  std::vector<std::size_t> needed;  ///< the positions of those that are read
  std::optional<std::size_t> survived_input;
  std::optional<std::size_t> event_input;
  std::vector<Question> questions;
  std::vector<double> arguments;  ///< per question: its time or probability, or NaN

 private:
  /// Values in this range need no closer look. For a factor, NaN makes it empty.
  struct SafeRange {
    std::size_t input;
    double minimum;
    double maximum;
  };

  void read_scenario(OptionReader& options);
  void read_questions(OptionReader& options);
  void read_history(OptionReader& options);
  std::size_t add_input(Input input);

  std::vector<SafeRange> safe_ranges_;
  std::vector<std::vector<WeightedMoment>> rules_;  ///< the questions point into these
};

/// The one that option quantity names. Fails if the model cannot give it.
const Quantity& choose_quantity(const Model& model, OptionReader& options);

}  // namespace plateau
