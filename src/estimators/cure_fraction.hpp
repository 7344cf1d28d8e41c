// The mean cure probability of the patients in a fit.
#pragma once

#include "design/design_matrix.hpp"
#include "model/intervals.hpp"

namespace plateau {

struct CureFraction {
  double estimate = kMissing;
  double standard_error = kMissing;
  Interval interval;
};

/// The standard error covers the coefficients and the sampling of the covariates. The interval is
/// formed on the scale of the link.
CureFraction overall_cure(const Model& model, const DesignMatrix& design,
                          std::span<const double> weights, Job& job);

/// Turns incidence predictors into cure probabilities, and sets their derivatives.
template <Isa>
void compiled_cure_probabilities(Link link, std::size_t count, BlockValues& values,
                                 BlockValues& slopes);

}  // namespace plateau
