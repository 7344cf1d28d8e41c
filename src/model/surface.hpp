// An incidence predictor that is not a sum of coefficients.
#pragma once

#include <optional>

#include "model/latency.hpp"

namespace plateau {

class Surface {
 public:
  Surface() = default;
  virtual ~Surface() = default;
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;

  /// NaN where the data say nothing.
  virtual double value(const double* inputs) const = 0;

  /// The whole incidence predictor.
  virtual double predictor(const LatencyState& patient) const {
    return patient.incidence + value(patient.inputs);
  }

  /// Adds the error of `derivative` times the value, if the model knows it without an ensemble.
  virtual void add_slopes(const double* /*inputs*/, double /*derivative*/, Gradient& /*gradient*/,
                          const BaselineNoise& /*noise*/) const {}

  /// Whether saving it would write down patients' rows.
  virtual bool holds_patients() const { return false; }

  /// Nothing if it is saved as part of the latency.
  virtual std::optional<Document> save_apart() const { return std::nullopt; }
};

}  // namespace plateau
