#include "estimators/parametric/overview.hpp"

#include <cmath>

#include "nonparametric/follow_up.hpp"

namespace plateau {
namespace {

EventTimes log_moments(const RiskTable& risk, double event_weight) {
  // A thousand evenly spaced event times are plenty for a start.
  double sum = 0;
  double squares = 0;
  double count = 0;
  double passed = 0;
  const double spacing = event_weight / 1000;
  for (std::size_t k = 0; k < risk.size(); ++k) {
    passed += risk.events[k];
    if (passed < (count + 0.5) * spacing) continue;
    const double copies = std::round(passed / spacing) - count;
    const double log_time = std::log(risk.time[k]);
    sum += copies * log_time;
    squares += copies * log_time * log_time;
    count += copies;
  }
  const double mean = sum / count;
  return {mean, std::sqrt(std::max(0.01, squares / count - mean * mean))};
}

}  // namespace

Overview look_at(const ParametricOutcomes& outcomes, const DesignMatrix& design,
                 const Request& request, Sample& sample) {
  Buffer<double> middles(outcomes.upper.size());
  for (std::size_t i = 0; i < middles.size(); ++i) middles[i] = outcomes.middle(i);
  const OrderedOutcomes rows{middles.empty() ? outcomes.time : middles, outcomes.event,
                             design.weights()};
  const RiskTable risk = make_risk_table(rows);

  Overview overview{.last_event = risk.time.back()};
  overview.plan.events = log_moments(risk, sample.event_weight);
  overview.plan.plateau = risk.steady_plateau();
  for (std::size_t k = 0; request.distribution.needs_data() && k < risk.size(); ++k) {
    overview.event_times.push_back({risk.time[k], risk.events[k]});
  }
  if (outcomes.upper.empty()) {
    check_ties(risk,
               "The model takes them as exact; option time_upper would treat them as intervals.",
               sample.warnings);
  }
  // With these, the plain curve says little about cure, and only the fitted one can be judged.
  const bool plain = outcomes.upper.empty() && outcomes.entry.empty() && outcomes.expected.empty();
  if (plain) overview.kaplan_meier = risk.survival.back();
  overview.plan.well_followed =
      plain && (!request.model.has_cure() || check_follow_up(rows, risk, sample.warnings));
  return overview;
}

std::vector<double> sample_times(const Distribution& distribution, const EventTimes& events) {
  std::vector<double> times;
  const Knots knots = distribution.knots();
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    if (!distribution.is_spline())
      times.push_back(std::exp(events.mean + (3 * share - 2) * events.deviation));
    for (std::size_t k = 1; distribution.is_spline() && k < knots.size(); ++k) {
      times.push_back(std::exp(std::lerp(knots[k - 1], knots[k], share)));
    }
  }
  return times;
}

}  // namespace plateau
