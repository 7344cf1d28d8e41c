// The likelihood of paths under proportional hazards on step baselines.
//
// A path's term is a function of a and H alone, so the row kernel gives its derivatives, and the
// chain rule carries them through H = sum over its rows of e^b (L(stop) - L(start)).
#pragma once

#include "estimators/step_baseline/coupled_baseline.hpp"
#include "estimators/step_baseline/efron.hpp"
#include "estimators/step_baseline/rows.hpp"

namespace plateau {

class SpellLikelihood final : public BaselineLikelihood {
 public:
  /// `tie_parts` gives, by step, the parts into which Efron's rule splits its jump. It is empty for
  /// Breslow's.
  SpellLikelihood(const StepForm& form, const Paths& paths, std::span<const std::size_t> tie_parts,
                  const DesignMatrix& design, const Steering& steering, Job& job);

  RowScores take_row_scores() override { return std::move(scores_); }
  Buffer<double> baseline_variances() const override { return block_.variances(); }
  BaselineNoise baseline_noise(std::span<const std::size_t> nodes) override;

 private:
  bool move_jumps(const JumpMove& move, Buffer<double>& jumps) override;
  double evaluate(const FitPoint& trial, double damping, NewtonSystem& system) override;
  std::optional<double> eliminate(std::span<const double> jumps, NewtonSystem& system) override;
  double back_substitute(std::span<const double> jumps, FitPoint& step) override;

  std::size_t latency() const { return form_.has_cure() ? 1 : 0; }

  /// Returns the events' sum of log hazard ratios.
  double find_hazards(std::span<const double> coefficients);
  double add_paths(Range paths, double damping, std::span<const double> coefficients,
                   NewtonSystem& system);
  double add_jumps(std::span<const double> jumps);
  void add_rows(NewtonSystem& system);
  void couple_incidence(std::size_t first);
  void couple_latency(std::size_t first, Matrix& by_path, Matrix& by_tie);
  void couple(NewtonSystem& system);

  StepForm form_;
  const Paths* paths_;
  std::span<const std::size_t> tie_parts_;
  const DesignMatrix* design_;
  Job* job_;
  CoupledBaseline block_;

  Buffer<double> cumulative_;   ///< by step: L
  std::vector<TiedJump> ties_;  ///< by step, under Efron's rule
  Buffer<double> ratio_;        ///< by row: e^b
  Buffer<double> row_hazard_;   ///< by row: its part of H
  Buffer<double> hazard_;       ///< by path: H
  Buffer<double> risk_;         ///< by path: minus the score in H
  Buffer<double> mixed_;        ///< by path: the information between a and H
  RowScores scores_;

  // A row per step. Each coefficient's column is its information with L; the last is L's score.
  Matrix targets_;
  Matrix solutions_;  ///< A^-1 targets, kept as the start of the next solve
  Matrix residuals_;
};

}  // namespace plateau
