// Each row's log-likelihood in a, b and L: the incidence predictor, the latency predictor and the
// cumulative baseline hazard at the row's time. An event's log jump is added elsewhere.
#pragma once

#include <array>

#include "model/link.hpp"
#include "model/structure.hpp"
#include "numerics/block_kernels.hpp"

namespace plateau {

enum StepVariable : std::size_t { kA, kB, kL, kStepVariables };

struct StepRows {
  Structure structure;
  Link link;
  double damping;  ///< 0 for the true information, 1 for that with every cure status known
  std::size_t count;
  const double* event;
  const double* weight;
  std::array<const double*, kStepVariables> variables;
};

/// Weighted by row. `information` holds minus the second derivatives, by pair_index.
struct StepDerivatives {
  std::array<BlockValues, kStepVariables> score;
  std::array<BlockValues, pair_index(kStepVariables, 0)> information;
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
