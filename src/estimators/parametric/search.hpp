// Chooses where to climb from, so that a fit needs no starting values.
#pragma once

#include "estimators/parametric/climb.hpp"
#include "estimators/rivals.hpp"

namespace plateau {

struct SearchPlan {
  EventTimes events;
  double plateau = 0;  ///< the first guess at the cure fraction
  bool well_followed = true;
  CoefficientValues fixed;
  std::vector<RivalStart> rivals;
  CoefficientValues start;  ///< the user's own; with any, no other start is tried
};

/// The highest of the maxima found.
Summit search(const Climber& climber, const ParametricLikelihood& likelihood,
              const SearchPlan& plan);

/// Coefficients at which no covariate has an effect.
std::vector<double> blank_values(const ParametricForm& form, const Encoding& encoding,
                                 const Start& start, double cure);

}  // namespace plateau
