// The likelihood of right-censored rows under a step baseline, in parallel chunks of time.
#pragma once

#include <vector>

#include "estimators/step_baseline/elimination.hpp"

namespace plateau {

class StepLikelihood final : public BaselineLikelihood {
 public:
  StepLikelihood(StepData data, const Steering& steering, bool keep_scores, Job& job);

  RowScores take_row_scores() override { return std::move(scores_); }
  Buffer<double> baseline_variances() const override { return elimination_.baseline_variances(); }
  BaselineNoise baseline_noise(std::span<const std::size_t> nodes) override {
    return elimination_.baseline_noise(nodes);
  }

 private:
  struct ChunkSums {
    NewtonSystem system;
    double log_likelihood = 0;
    double log_jumps = 0;
    double baseline_before = 0;
    bool jumps_in_range = true;
  };

  bool move_jumps(const JumpMove& move, Buffer<double>& jumps) override;
  double evaluate(const FitPoint& trial, double damping, NewtonSystem& system) override;
  std::optional<double> eliminate(std::span<const double> jumps, NewtonSystem& system) override;
  double back_substitute(std::span<const double> jumps, FitPoint& step) override {
    return elimination_.back_substitute(step.coefficients, jumps, step.jumps);
  }

  void add_block(std::span<const double> coefficients, double damping, Range rows, bool in_tail,
                 ChunkSums& sums);
  void hold_total_at_one(std::span<const double> jumps);

  StepData data_;
  Job* job_;
  const StepKernels* kernels_;
  Buffer<double> baseline_;  ///< L at the trial point, less its value before the step's chunk
  std::vector<ChunkSums> sums_;
  RowScores scores_;
  BaselineDerivatives derivatives_;
  Elimination elimination_;
};

}  // namespace plateau
