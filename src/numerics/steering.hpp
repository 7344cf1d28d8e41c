// How a fit turns its quadratic model of the log-likelihood into a step.
#pragma once

#include <utility>

#include "numerics/curvature.hpp"

namespace plateau {

class Steering {
 public:
  Steering() = default;
  virtual ~Steering() = default;
  Steering(const Steering&) = delete;
  Steering& operator=(const Steering&) = delete;

  /// What is taken off the log-likelihood at these coefficients.
  virtual double cost(std::span<const double> /*coefficients*/) const { return 0; }

  /// May add the cost's own derivatives to `system`.
  virtual Direction plan(NewtonSystem& system, std::span<const double> coefficients) const = 0;
};

/// Newton's own step, for a plain maximum.
class Unpenalised final : public Steering {
 public:
  explicit Unpenalised(Metric metric) : metric_(std::move(metric)) {}

  const Metric& metric() const { return metric_; }
  Direction plan(NewtonSystem& system, std::span<const double> /*coefficients*/) const override {
    return metric_.newton_direction(system.information, system.gradient);
  }

 private:
  Metric metric_;
};

}  // namespace plateau
