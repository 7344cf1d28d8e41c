// The list of metrics, and their values for one model or for a pair.
#pragma once

#include "evaluation/forecast.hpp"
#include "model/intervals.hpp"

namespace plateau {

struct MetricKind {
  /// A metric that is `untimed` needs no outcome at a time, and weights patients by its own model.
  enum class When { each_time, last_time, untimed };

  std::string_view name;
  When when;
  Scale scale;
  Estimate (*measure)(Forecast&, double time);
  Interval (*own_limits)(double estimate, double error, double z) = nullptr;

  Interval limits(double estimate, double error, double z) const;
};

struct MetricRequest {
  const MetricKind* kind;
  double time;  ///< NaN if it has none
};

/// Every metric, or only the named ones. `horizon` is the time of those that take just one.
std::vector<MetricRequest> request_metrics(std::span<const double> times, double horizon,
                                           std::initializer_list<std::string_view> names = {});

struct Finding {
  std::array<double, 2> values{kMissing, kMissing};  ///< one for each model
  double variance = kMissing;                        ///< of the only value, or of their difference
  std::string note = {};
};

/// The forecasts, one or two, must be of the same cases.
std::vector<Finding> measure(std::span<const MetricRequest> metrics, std::span<Forecast> forecasts);

}  // namespace plateau
