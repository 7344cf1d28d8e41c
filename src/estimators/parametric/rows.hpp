// Each row's log-likelihood in a parametric model, with its derivatives in the linear predictors.
#pragma once

#include <span>

#include "distributions/distribution.hpp"
#include "model/link.hpp"
#include "model/structure.hpp"
#include "numerics/block_kernels.hpp"

namespace plateau {

struct ParametricForm {
  Structure structure;
  Link link;
  const Distribution* distribution;

  bool has_cure() const { return structure != Structure::none; }

  /// Whether parameter values can be illegal: a falling spline, or a probability outside 0 to 1.
  bool has_bounds() const {
    return distribution->is_spline() || (has_cure() && link == Link::identity);
  }
};

/// One block. An optional array is null if no row of the fit needs it.
struct ParametricRows {
  std::size_t count;
  const double* time;
  const double* event;
  const double* weight;
  const double* upper;     ///< optional: above `time` for an event in (time, upper]
  const double* entry;     ///< optional
  const double* expected;  ///< optional: the background hazard, or chance of dying in the interval
  const BlockValues* predictors;  ///< incidence, then each of the distribution's parameters
  double barrier;                 ///< the weight of the logs that keep the fit within its bounds
  std::span<const double> guard_times;  ///< further times at which each row's spline must rise
  std::size_t guarded_rows = 0;         ///< the first so many are held at those times
};

/// Weighted by row, and indexed as the predictors are. `information` goes by pair_index, and may be
/// empty.
struct ParametricDerivatives {
  std::span<BlockValues> score;
  std::span<BlockValues> information;
  BlockValues* values;  ///< not weighted
};

/// Returns the block's log-likelihood.
template <Isa>
double compiled_parametric_rows(const ParametricForm& form, const ParametricRows& rows,
                                const ParametricDerivatives& out);

}  // namespace plateau
