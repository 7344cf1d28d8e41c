// A first look at the data, by Kaplan-Meier on each row's middle time.
#pragma once

#include "estimators/parametric/request.hpp"
#include "estimators/parametric/search.hpp"

namespace plateau {

struct Overview {
  SearchPlan plan = {};
  std::vector<WeightedValue> event_times = {};  ///< only if knots are to be placed
  double last_event = 0;
  double kaplan_meier = kMissing;
};

/// Adds any warnings about ties and follow-up to the sample.
Overview look_at(const ParametricOutcomes& outcomes, const DesignMatrix& design,
                 const Request& request, Sample& sample);

/// Times spread over the range in which the distribution's parameters act.
std::vector<double> sample_times(const Distribution& distribution, const EventTimes& events);

}  // namespace plateau
