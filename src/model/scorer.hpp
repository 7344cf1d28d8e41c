// A model and a question, prepared once, that scores one patient at a time without allocating.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/quantities.hpp"

namespace plateau {

inline constexpr Option kTimes{.name = "times",
                               .type = OptionType::numbers,
                               .calls = kPredictCall,
                               .minimum = 0,
                               .maximum = kMaxMagnitude,
                               .help = "Times to predict at, in the units of the fitted data."};

inline constexpr Option kProbabilities{
    .name = "probabilities",
    .type = OptionType::numbers,
    .calls = kPredictCall,
    .default_value = "0.5",
    .minimum = 1e-12,
    .maximum = 1,
    .help = "For quantiles: the shares of patients who have had the event."};

inline constexpr Option kSurvived{
    .name = "survived",
    .calls = kPredictCall,
    .help = "For conditional quantities: the time already survived, as a number or a column name."};

/// Arrays with one entry per output. Any but `estimates` may be null; `lower` and `upper` go
/// together.
struct Scores {
  double* estimates = nullptr;
  double* lower = nullptr;
  double* upper = nullptr;
  int32_t* statuses = nullptr;
};

/// Never changes, so threads may share it.
class Scorer {
 public:
  Scorer(std::shared_ptr<const Model> model, OptionReader& options);
  Scorer(Scorer&&) = default;
  Scorer& operator=(Scorer&&) = default;
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  ~Scorer() = default;

  const Model& model() const { return *model_; }
  const Quantity& quantity() const { return *quantity_; }

  /// The model's inputs, then any that hold the patient's history.
  std::span<const Input> inputs() const { return inputs_; }
  /// The positions of those that this quantity reads.
  std::span<const std::size_t> needed_inputs() const { return needed_; }
  std::optional<std::size_t> survived_input() const { return survived_input_; }
  std::optional<std::size_t> event_input() const { return event_input_; }

  /// One per output: the time or probability asked for, or NaN.
  std::span<const double> arguments() const { return arguments_; }

  /// `patient` holds a value for each of inputs().
  void score(const double* patient, const Scores& out) const;

 private:
  /// Values in this range need no closer look. For a factor, NaN makes it empty.
  struct SafeRange {
    std::size_t input;
    double minimum;
    double maximum;
  };

  void read_history(OptionReader& options);
  void read_arguments(OptionReader& options);
  std::size_t add_history_input(Input input);
  RowStatus check(const double* patient) const;
  Question with_history(Question question, const double* patient) const;
  RowStatus answer(const Curves& curves, const Question& question, const Scores& out,
                   std::size_t index) const;

  std::shared_ptr<const Model> model_;
  const Quantity* quantity_;
  double z_;
  std::vector<Input> inputs_;
  std::vector<std::size_t> needed_;
  std::vector<SafeRange> safe_ranges_;
  std::optional<std::size_t> survived_input_;
  std::optional<std::size_t> event_input_;
  std::vector<double> arguments_;
  std::vector<Question> questions_;
  std::vector<std::vector<WeightedMoment>> rules_;  ///< the questions point into these
};

/// An option of the fit that prediction may override, such as the name of the time column.
std::string_view text_or_fitted(OptionReader& options, const Model& model, const Option& option);

}  // namespace plateau
