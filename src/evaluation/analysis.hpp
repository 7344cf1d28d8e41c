// What one call gives an analysis: perhaps a model, perhaps data, and options.
#pragma once

#include <optional>

#include "model/study.hpp"

namespace plateau {

class Analysis {
 public:
  /// `model` and `data` may be null. The options inherit the model's settings.
  Analysis(std::string_view name, std::shared_ptr<const Model> model, const Table* data,
           const Options& given);

  std::string_view name() const { return name_; }
  bool has_data() const { return data_ != nullptr; }
  bool has_model() const { return model_ != nullptr; }

  /// Each of these fails if what it needs was not given.
  const Model& model() const { return *shared_model(); }
  const std::shared_ptr<const Model>& shared_model() const;
  const Table& data() const;
  const Study& study();

  /// With a model, only those that it can score.
  const Cases& cases();

  /// Whether fitting the cases gives the model again.
  bool is_fitted_data();

  /// For a model that differs only in its uncertainty.
  void replace_model(Model model);

  /// The cases, split by option by.
  const std::vector<CaseGroup>& groups();

  /// The normal quantile for option level.
  double z() { return two_sided_z(options.number(kLevel)); }

  /// Option times, ascending, or else a few round times at which many are still at risk.
  std::vector<double> times();

  /// A copy of the options for fits, which take over the duty of refusing those that do not apply.
  Options hand_on_options();

  /// Fails on an option that was set but not read.
  void finish();

  OptionReader options;
  Job job;

 private:
  std::string_view name_;
  std::shared_ptr<const Model> model_;
  const Table* data_;
  std::optional<Cases> cases_;
  std::optional<Study> study_;
  std::optional<bool> is_fitted_data_;
  std::vector<CaseGroup> groups_;
};

/// A few round times, above 0 and up to `horizon`.
std::vector<double> round_times(double horizon);

}  // namespace plateau
