// Maximises a parametric likelihood over the coefficients that are not held fixed.
#pragma once

#include "estimators/parametric/likelihood.hpp"
#include "model/coefficients.hpp"
#include "numerics/newton.hpp"
#include "numerics/steering.hpp"

namespace plateau {

struct Summit {
  std::vector<double> coefficients;  ///< of the centred columns, the fixed ones included
  NewtonResult result;
  Matrix free_directions;  ///< a row per free coefficient: how all of them move with it
  NewtonSystem system;     ///< in the free coefficients
  bool is_flat = false;    ///< in some direction
  bool at_bound = false;
  double rival_at_infinity = -kInfinity;  ///< the most reached by another climb that diverged

  bool is_clear() const { return result.converged && !is_flat; }
};

/// What stays the same from one climb to the next, and between a sample and its thinned copy.
class Climber {
 public:
  /// `sample_times` cover the times at which the distribution matters. With a `penalty`, which
  /// must outlive this, no coefficient can be fixed.
  Climber(const ParametricLikelihood& likelihood, const Encoding& encoding,
          std::span<const double> sample_times, NewtonSettings settings, const Steering* penalty);

  const Encoding& encoding() const { return *encoding_; }
  NewtonSettings& settings() { return settings_; }

  /// The result's value is NaN if the likelihood is not finite at `start`.
  Summit climb(const ParametricLikelihood& likelihood, std::vector<double> start,
               const CoefficientValues& fixed) const;

  /// Over all the coefficients, with zeros for the fixed ones.
  Covariance covariance(const Summit& summit) const;

 private:
  class Problem;

  Summit climb_within_barriers(const ParametricLikelihood& likelihood, std::vector<double> start,
                               const CoefficientValues& fixed) const;
  Metric metric_over(const Matrix& free_directions) const;
  std::vector<double> impose(const ParametricLikelihood& likelihood, std::vector<double> start,
                             const CoefficientValues& fixed, const Matrix& directions) const;

  const Encoding* encoding_;
  NewtonSettings settings_;
  const Steering* penalty_;
  std::size_t first_non_negative_ = SIZE_MAX;  ///< a monotone spline's coefficients come last
  Matrix gram_;
  std::vector<double>
      spans_;  ///< the most that a unit of each coefficient moves a row's log hazard
};

}  // namespace plateau
