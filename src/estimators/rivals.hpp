// A second look at a small sample, whose likelihood can have several maxima.
//
// With few events, or no clear plateau, a covariate may explain them through either part, and in
// either direction. So the fit climbs again with each slope pushed each way. A higher finite peak
// replaces the first. A higher value at infinity is only reported: it belongs to a model in which
// a covariate decides cure outright, and unlike the peak it has no standard errors.
#pragma once

#include "design/design_matrix.hpp"
#include "model/model.hpp"
#include "numerics/newton.hpp"

namespace plateau {

struct RivalStart {
  double cure;
  std::vector<double> slopes;  ///< to add to the coefficients
};

/// None if the sample is large enough to trust.
std::vector<RivalStart> rival_starts(const Model& outline, const Sample& sample,
                                     const DesignMatrix& design, double plateau,
                                     bool well_followed);

/// Enough to see whether a climb from such a start passes the first.
inline NewtonSettings hurried(NewtonSettings settings) {
  return {std::min(settings.max_iterations, 30), settings.total_weight, Precision::close};
}

inline bool passes(const NewtonResult& rival, const NewtonResult& best) {
  return rival.value > best.value + 1e-3;
}

/// Adds a warning if `at_infinity`, the most reached by a climb that diverged, is above `peak`.
void warn_of_rival(double at_infinity, double peak, Warnings& warnings);

}  // namespace plateau
