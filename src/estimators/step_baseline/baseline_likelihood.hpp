// Newton's method over coefficients and the jumps of a step baseline, which are eliminated first.
#pragma once

#include <optional>

#include "estimators/engine.hpp"

namespace plateau {

class BaselineLikelihood : public NewtonProblem {
 public:
  /// `steering` must outlive this.
  explicit BaselineLikelihood(const Steering& steering) : steering_(&steering) {}

  void start_from(FitPoint start);
  double try_step(double fraction) final;
  NewtonStep accept_and_plan() final;
  void finish() final;

  const FitPoint& point() const { return current_; }

  /// These are all of the last point accepted.
  const Matrix& profile_information() const { return system_.information; }
  virtual RowScores take_row_scores() = 0;

  /// For each step, roughly the variance of L when the coefficients are known.
  virtual Buffer<double> baseline_variances() const = 0;

  /// `nodes` count the steps taken at each node, from 0 to all. A repeat starts a stratum.
  virtual BaselineNoise baseline_noise(std::span<const std::size_t> nodes) = 0;

 protected:
  /// How the trial's jumps come from the current ones: see BlockKernels::scale_by_exp.
  struct JumpMove {
    const double* jumps;
    const double* log_steps;
    double fraction;
    double limit;
  };

  /// Sets the trial's jumps. Returns false if they leave the range that can be computed.
  virtual bool move_jumps(const JumpMove& move, Buffer<double>& jumps) = 0;

  /// The log-likelihood. `damping` runs from 0, for the true information, to 1, for one whose
  /// baseline block is sure to be definite.
  virtual double evaluate(const FitPoint& trial, double damping, NewtonSystem& system) = 0;

  /// Turns the coefficients' system into the profile system. Returns the baseline's share of the
  /// Newton decrement, or nothing if its block is not definite.
  virtual std::optional<double> eliminate(std::span<const double> jumps, NewtonSystem& system) = 0;

  /// Given the coefficients' step, sets the step in each log jump, and returns the most that any
  /// row's linear predictor moves.
  virtual double back_substitute(std::span<const double> jumps, FitPoint& step) = 0;

 private:
  bool move_trial(double fraction);

  const Steering* steering_;
  FitPoint current_;
  FitPoint trial_;
  FitPoint step_;  ///< its jumps are steps on the log scale
  double reach_ = 0;
  double damping_ = 0;
  NewtonSystem system_;
};

/// Composes error(k) = decay(k) error(k - 1) + noise of variance inverse_pivot(k) from each node to
/// the next. `share`, if not empty, gets how much of each step's noise reaches the next node.
BaselineNoise chain_between(std::span<const std::size_t> nodes, std::span<const double> decay,
                            std::span<const double> inverse_pivot, std::span<double> share);

/// The variance at each step of that chain.
Buffer<double> chain_variances(std::span<const double> decay,
                               std::span<const double> inverse_pivot);

}  // namespace plateau
