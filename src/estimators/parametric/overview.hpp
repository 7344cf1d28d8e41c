// A first look at the data, by Kaplan-Meier on each row's middle time.
#pragma once

#include "estimators/parametric/request.hpp"
#include "estimators/parametric/search.hpp"
#include "nonparametric/risk_table.hpp"

namespace plateau {

struct Overview {
  SearchPlan plan = {};
  std::vector<WeightedValue> event_times = {};  ///< only if knots are to be placed
  double last_event = 0;
  std::size_t event_time_count = 0;
  double kaplan_meier = kMissing;
};

/// Adds any warnings about ties and follow-up to the sample.
Overview look_at(const ParametricOutcomes& outcomes, const DesignMatrix& design,
                 const Request& request, Sample& sample);

EventTimes log_moments(const RiskTable& risk, double event_weight);

/// The mean product of the predictors' effects on the log hazard. Without it, the units of time or
/// the likeness of a spline's basis functions would pass for flatness.
Matrix predictor_coupling(const ParametricForm& form, std::span<const double> times);

/// Times spread over the range in which the distribution's parameters act.
std::vector<double> sample_times(const Distribution& distribution, const EventTimes& events);

}  // namespace plateau
