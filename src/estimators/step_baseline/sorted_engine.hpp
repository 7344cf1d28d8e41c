// Transformation models of right-censored rows, Cox's among them, with the rows in order of time.
#pragma once

#include "estimators/step_baseline/engine.hpp"
#include "numerics/sort.hpp"

namespace plateau {

class SortedEngine final : public StepEngine {
 public:
  SortedEngine(StepRequest its_request, Sample its_sample, Job& job);

  const DesignMatrix& design() const override { return design_; }
  std::span<const uint32_t> table_rows() const override { return sorted_.rows; }
  OrderedOutcomes plain_outcomes(std::string_view /*user*/) const override {
    return {sorted_.values, event_, design_.weights()};
  }

 private:
  std::unique_ptr<BaselineLikelihood> likelihood(const DesignMatrix& columns,
                                                 const Steering& steering, bool keep_scores,
                                                 Job& job) const override;
  FitPoint start_from_plateau(double plateau) const override;
  std::optional<FitPoint> close_start(const Unpenalised& steering, Job& job) const override;
  std::vector<StepBaseline> blank_baselines() const override;
  void describe(const Peak& peak, Model& model, Job& job) const override;

  bool ends_in_infinite_jump() const { return request().tail == Tail::last_event; }
  SortedRows sort(Job& job) const;
  void give_last_events_to_step_before();

  SortedRows sorted_;
  DesignMatrix design_;
  Buffer<double> event_;
  RiskTable risk_;
  Buffer<double> marked_event_;  ///< under an infinite last jump: with kFinalEvent at that jump
  RiskTable finite_risk_;        ///< and the steps before it
};

}  // namespace plateau
