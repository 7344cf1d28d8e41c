// An incidence predictor that is not a sum of coefficients.
#pragma once

#include "model/uncertainty.hpp"

namespace plateau {

class Surface {
 public:
  Surface() = default;
  virtual ~Surface() = default;
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;

  /// NaN where the data say nothing.
  virtual double value(const double* inputs) const = 0;

  /// Adds the error of `derivative` times the value, if the model knows it without an ensemble.
  virtual void add_slopes(const double* /*inputs*/, double /*derivative*/, Gradient& /*gradient*/,
                          const BaselineNoise& /*noise*/) const {}
};

}  // namespace plateau
