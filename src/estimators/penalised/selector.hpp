// Penalised fits of one likelihood. Newton's method runs on the few columns that are selected or
// nearly so, and one pass of scores then checks the rest, so any number of columns will do.
#pragma once

#include "estimators/engine.hpp"
#include "estimators/penalised/shrinkage.hpp"

namespace plateau {

/// The incidence's, then the latency's.
using Lambdas = std::array<double, 2>;

/// How much the penalty counts for each coefficient.
struct Liability {
  std::size_t part = 0;  ///< whose lambda applies
  double factor = 0;     ///< 0 if it is free; infinite if it is left out
};

/// A penalised fit, over all the columns.
struct Selection {
  Peak peak;
  std::vector<double> score = {};

  bool is_sound() const { return peak.result.converged && !peak.result.ran_off; }
};

class Selector {
 public:
  /// The engine must outlive this.
  Selector(const Engine& engine, PenaltyShape shape, std::vector<Liability> liabilities, Job& job);

  const Engine& engine() const { return *engine_; }
  const std::vector<Liability>& liabilities() const { return liabilities_; }
  double deviation(std::size_t j) const { return deviations_[j]; }
  std::size_t count_selected(std::span<const double> coefficients) const;

  Shrinkage penalty(const Lambdas& lambdas) const;

  /// At these coefficients, with the best baseline for them.
  Selection at(FitPoint point, Job& job) const;

  /// The fit with no penalised column or, if that diverges, the engine's blank start.
  Selection blank(Job& job) const;

  /// The least lambdas at which `from` would take in no column.
  Lambdas entry_lambdas(const Selection& from) const;

  Selection climb(Selection from, const Lambdas& lambdas, Precision precision, Job& job) const;

 private:
  std::vector<std::size_t> working_set(const Selection& from, const Shrinkage& penalty,
                                       std::span<const std::size_t> so_far) const;
  Selection climb_on(std::span<const std::size_t> chosen, FitPoint start, const Shrinkage& penalty,
                     Precision precision, Job& job) const;
  Selection with_scores(Peak peak) const;

  const Engine* engine_;
  PenaltyShape shape_;
  std::vector<Liability> liabilities_;
  std::vector<double> deviations_;
};

}  // namespace plateau
