// Each row's log-likelihood in a, b, perhaps c, and L: the incidence predictor, the latency's one
// or two, and the baseline at the row's time. An event's log jump is added elsewhere.
#pragma once

#include <array>

#include "distributions/transformations.hpp"
#include "model/link.hpp"
#include "model/structure.hpp"
#include "numerics/block_kernels.hpp"

namespace plateau {

/// L comes straight after the last predictor.
enum StepVariable : std::size_t { kA, kB, kC, kMostStepVariables = 4 };

/// In place of an event flag: the event is at an infinite jump, and L is the value just before it.
inline constexpr double kFinalEvent = 2;

struct StepForm {
  Structure structure;
  Link link;
  Transformation transformation = Transformation::cox;

  bool has_cure() const { return structure != Structure::none; }
  std::size_t baseline_variable() const {
    return has_second_predictor(transformation) ? kC + 1 : kC;
  }
};

using StepVariables = std::array<BlockValues, kMostStepVariables>;

struct StepRows {
  StepForm form;
  double damping;  ///< 0 for the true information; at 1, cure status is known and no row is convex
                   ///< in L
  std::size_t count;
  const double* event;
  const double* weight;
  const StepVariables* variables;
  BlockValues* values = nullptr;  ///< if not null, receives each row's log-likelihood, not weighted
};

/// Weighted by row. `information` holds minus the second derivatives, by pair_index.
struct StepDerivatives {
  StepVariables score;
  std::array<BlockValues, pair_index(kMostStepVariables, 0)> information;
};

/// Each returns the block's log-likelihood.
struct StepKernels {
  double (*at_risk)(const StepRows& rows, StepDerivatives& out);

  /// Rows in the zero tail are known to be cured. Only their derivatives in a are set.
  double (*cured)(const StepRows& rows, StepDerivatives& out);
};

template <Isa>
const StepKernels& compiled_step_kernels();

}  // namespace plateau
