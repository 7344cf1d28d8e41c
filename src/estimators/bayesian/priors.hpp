// Normal priors on the coefficients of the centred columns.
#pragma once

#include <optional>

#include "distributions/family.hpp"
#include "estimators/bayesian/posterior.hpp"

namespace plateau {

/// What the user has asked for. Reading it refuses an improper prior.
struct PriorWishes {
  double scale;
  std::array<double, 2> cure{};
  std::optional<EventTimes> times = {};

  PriorWishes(OptionReader& options, bool uses_times);
};

/// The upper end of the 95% interval.
double latest_log_time(const EventTimes& times);

struct GaussianPrior {
  std::vector<double> centre;
  Matrix precision;

  /// Adds its gradient.
  double log_density(std::span<const double> point, std::span<double> gradient) const;
};

/// `coupling` is the mean product of the predictors' effects on the curve: the larger it is, the
/// less they may stray, and where it is 0 they get no prior here. The intercepts of the latency's
/// predictors are centred on their values in `centre`.
GaussianPrior coefficient_prior(const PriorWishes& wishes, const Groundwork& ground,
                                const Matrix& coupling, std::vector<double> centre);

/// The same for a model that has a prior of its own on everything after the latency predictor.
GaussianPrior regression_prior(const PriorWishes& wishes, const Groundwork& ground);

/// Names the effects whose posterior is not much narrower than their prior.
void warn_of_weak_terms(const PriorWishes& wishes, const Groundwork& ground, Model& model);

}  // namespace plateau
