// The likelihood of a model with a step baseline, over its coefficients and every jump.
#pragma once

#include <vector>

#include "estimators/step_baseline/elimination.hpp"
#include "estimators/step_baseline/rows.hpp"
#include "numerics/curvature.hpp"
#include "numerics/newton.hpp"

namespace plateau {

struct StepParameters {
  std::vector<double> coefficients;
  Buffer<double> jumps;  ///< of the cumulative baseline hazard, one per step
};

class StepLikelihood final : public NewtonProblem {
 public:
  StepLikelihood(const StepData& data, const Metric& metric, Job& job);

  void start_from(StepParameters start);

  double try_step(double fraction) override;
  NewtonStep accept_and_plan() override;
  void finish() override;

  const StepParameters& parameters() const { return current_; }

  /// Those of the last point accepted.
  const Matrix& profile_information() const { return system_.information; }

  Elimination& elimination() { return elimination_; }

 private:
  struct ChunkSums {
    NewtonSystem system;
    double log_likelihood = 0;
    double log_jumps = 0;
    double baseline_before = 0;
    bool jumps_in_range = true;
  };

  void move_trial(double fraction);
  double evaluate_trial();
  void add_block(Range rows, bool in_tail, ChunkSums& sums);
  void sum_chunk(const StepChunk& chunk, ChunkSums& sums);

  const StepData* data_;
  const Metric* metric_;
  Job* job_;
  const StepKernels* kernels_;
  StepParameters current_;
  StepParameters trial_;
  StepParameters step_;  ///< its jumps are steps on the log scale
  double reach_ = 0;
  double damping_ = 0;
  Buffer<double> baseline_;  ///< L at the trial point, less its value before the step's chunk
  std::vector<ChunkSums> sums_;
  NewtonSystem system_;
  BaselineDerivatives derivatives_;
  Elimination elimination_;
};

}  // namespace plateau
