// Cox latency with start-stop rows, delayed entry, strata, Efron's ties or a smooth tail.
#pragma once

#include "estimators/step_baseline/engine.hpp"
#include "estimators/step_baseline/paths.hpp"

namespace plateau {

class SpellEngine final : public StepEngine {
 public:
  SpellEngine(StepRequest its_request, Sample its_sample, Job& job);

  const DesignMatrix& design() const override { return *design_; }
  OrderedOutcomes plain_outcomes(std::string_view user) const override;
  std::span<const double> unit_weights(std::size_t predictor) const override {
    return predictor < outline().latency_design() ? subject_weights_ : row_weights_;
  }
  double patients() const override { return patients_; }

 private:
  std::unique_ptr<BaselineLikelihood> likelihood(const DesignMatrix& columns,
                                                 const Steering& steering, bool keep_scores,
                                                 Job& job) const override;
  FitPoint start_from_plateau(double plateau) const override;
  std::optional<FitPoint> close_start(const Unpenalised& steering, Job& job) const override;
  std::vector<StepBaseline> blank_baselines() const override;
  void describe(const Peak& peak, Model& model, Job& job) const override;

  std::vector<PredictorColumns> without_strata(const DesignMatrix& all) const;
  void count_tie_parts();
  Buffer<double> uncured_hazards(double share_of_plateau) const;
  double weibull_shape() const;

  Paths paths_;
  std::unique_ptr<const DesignMatrix> all_columns_;
  std::unique_ptr<const DesignMatrix> design_;  ///< without the strata, which have no columns
  Buffer<double> subject_weights_;
  Buffer<double> row_weights_;
  std::vector<std::size_t> tie_parts_;
  double patients_ = 0;
  double tail_power_ = 1;
};

}  // namespace plateau
