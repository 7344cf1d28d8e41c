// Wald intervals on a scale that keeps them inside a quantity's range.
#pragma once

#include <cmath>

#include "model/curves.hpp"

namespace plateau {

struct Interval {
  double lower = kMissing;
  double upper = kMissing;
};

/// `log_log` is log(-log v), the usual scale for survival.
enum class Scale { identity, log, logit, log_log };

/// The derivative of the scale's transformation at `value`, in absolute value.
double scale_slope(Scale scale, double value);

/// `value` moved by `margin` each way on the scale.
Interval widen(Scale scale, double value, double margin);

/// The delta-method interval of a quantity, given a function that adds its derivatives to a Slope
/// and flushes them.
template <class Function>
Interval wald_interval(const Model& model, Scale scale, double estimate, double z,
                       Function add_slopes) {
  if (model.uncertainty.coverage() > Coverage::one_patient) return {};
  const double stretch = scale_slope(scale, estimate);
  const bool inside = std::isfinite(stretch) && std::isfinite(estimate);
  Gradient gradient(model.coefficients.size());
  add_slopes(Slope{&gradient, inside ? stretch : 1});
  const double error = model.uncertainty.standard_error(gradient);
  if (std::isnan(error)) return {};
  return inside && error > 0 ? widen(scale, estimate, z * error) : Interval{estimate, estimate};
}

/// The same for one patient.
template <class Function>
Interval wald_interval(const Curves& curves, Scale scale, double estimate, double z,
                       Function quantity) {
  return wald_interval(curves.model(), scale, estimate, z, [&](Slope slope) {
    quantity(slope);
    curves.flush(*slope.gradient);
  });
}

}  // namespace plateau
