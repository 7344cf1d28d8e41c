// A model beside the cases that it can score, for evaluation and resampling.
#pragma once

#include "model/inquiry.hpp"
#include "nonparametric/cases.hpp"

namespace plateau {

class Study {
 public:
  /// Drops, and counts, the cases that the model cannot score. `options` must inherit its settings.
  Study(std::shared_ptr<const Model> model, const Table& data, const Cases& cases,
        OptionReader& options, Job& job);

  const Model& model() const { return *inquiry_->model; }
  const Cases& cases() const { return cases_; }
  const double* patient(std::size_t i) const {
    return patients_.data() + i * inquiry_->inputs.size();
  }

  /// Says how many rows could not be scored, and why for one; empty if all could.
  const std::string& omissions() const { return omissions_; }

  /// A case's curves under the model, or under a refit of it.
  Curves curves(std::size_t i, const Model& fitted) const {
    return {fitted, inquiry_->scenario, patient(i)};
  }
  Curves curves(std::size_t i) const { return curves(i, model()); }

  /// The same cases with other weights. Those of weight 0 are left out.
  Study reweighted(std::span<const double> weights) const;

  /// Whether an event may be a death from another cause, and so befall the cured.
  bool is_relative() const {
    return inquiry_->scenario.background || !model().setting(kExpectedHazard).empty();
  }

  /// Empty if each is one.
  std::string_view why_rows_are_not_patients() const;

  /// Why the model's survival cannot be set beside the outcomes; empty if it can.
  std::string_view why_survival_is_not_observed() const;

  /// Itself, unless there is such a reason, which is then an error.
  const Study& as_observed() const;

 private:
  Study() = default;

  std::shared_ptr<const Inquiry> inquiry_;
  Cases cases_;
  std::string omissions_;
  Buffer<double> patients_;  ///< each case's inputs, side by side
};

/// Cases in a task of a parallel loop. Sums that are kept per task then ignore the thread count.
inline constexpr std::size_t kCasesPerTask = 8'192;

}  // namespace plateau
