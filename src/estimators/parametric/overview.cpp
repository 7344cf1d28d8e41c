#include "estimators/parametric/overview.hpp"

#include <cmath>

#include "nonparametric/follow_up.hpp"

namespace plateau {
namespace {

/// The earliest time by which every event may have happened. If an interval ends there, it is just
/// short of that, so that the interval takes in whatever the zero tail drops.
double time_of_last_event(const ParametricOutcomes& outcomes) {
  double latest_start = 0;
  for (std::size_t i = 0; i < outcomes.time.size(); ++i)
    latest_start = std::max(latest_start, outcomes.event[i] * outcomes.time[i]);
  double end = kInfinity;
  for (std::size_t i = 0; i < outcomes.time.size(); ++i) {
    if (outcomes.event[i] == 0) continue;
    const double upper = outcomes.upper.empty() ? outcomes.time[i] : outcomes.upper[i];
    if (upper > latest_start) end = std::min(end, upper - 1e-9 * (upper - latest_start));
    if (outcomes.time[i] == latest_start && upper == latest_start) end = latest_start;
  }
  return end;
}

/// Where intervals are wide, as with one inspection each, every event may have happened far earlier
/// than most can be thought to. So the curve lasts at least until nine in ten have been seen.
double late_interval_end(const ParametricOutcomes& outcomes, const OrderedOutcomes& rows) {
  std::vector<WeightedValue> ends;
  for (std::size_t i = 0; i < outcomes.upper.size(); ++i) {
    if (outcomes.event[i] != 0) ends.push_back({outcomes.upper[i], rows.weight[i]});
  }
  return ends.empty() ? 0 : weighted_quantiles(std::move(ends), std::array{0.9})[0] * (1 - 1e-8);
}

std::vector<WeightedValue> times_for_knots(const ParametricOutcomes& outcomes,
                                           const OrderedOutcomes& rows, const RiskTable& risk,
                                           const Distribution& distribution) {
  std::vector<WeightedValue> times;
  if (!distribution.is_monotone()) {
    for (std::size_t k = 0; k < risk.size(); ++k) times.push_back({risk.time[k], risk.events[k]});
    return times;
  }
  for (std::size_t i = 0; i < outcomes.time.size(); ++i) {
    if (outcomes.time[i] > 0) times.push_back({outcomes.time[i], rows.weight[i]});
    if (!outcomes.upper.empty() && outcomes.upper[i] > outcomes.time[i])
      times.push_back({outcomes.upper[i], rows.weight[i]});
  }
  if (!distribution.monotone_form().zero_tail) return times;
  const double end = std::max(time_of_last_event(outcomes), late_interval_end(outcomes, rows));
  std::erase_if(times, [end](const WeightedValue& time) { return time.value > end; });
  times.push_back({end, 1});
  return times;
}

}  // namespace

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

Overview look_at(const ParametricOutcomes& outcomes, const DesignMatrix& design,
                 const Request& request, Sample& sample) {
  Buffer<double> middles(outcomes.upper.size());
  for (std::size_t i = 0; i < middles.size(); ++i) middles[i] = outcomes.middle(i);
  const OrderedOutcomes rows{middles.empty() ? outcomes.time : middles, outcomes.event,
                             design.weights()};
  const RiskTable risk = make_risk_table(rows);

  Overview overview{.last_event = risk.time.back(), .event_time_count = risk.size()};
  overview.plan.events = log_moments(risk, sample.event_weight);
  overview.plan.plateau = risk.steady_plateau();
  if (request.distribution.needs_data())
    overview.event_times =
        times_for_knots(outcomes, rows, risk, request.distribution.provisional());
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

Matrix predictor_coupling(const ParametricForm& form, std::span<const double> times) {
  const Distribution& distribution = *form.distribution;
  const std::size_t first = form.has_cure() ? 1 : 0;
  const std::size_t size = distribution.parameter_count();
  Matrix coupling = Matrix::identity(first + size);
  if (form.has_cure() && form.link == Link::identity)
    coupling(0, 0) = 16;  // the logit's slope, squared
  if (distribution.info().sensitivity == nullptr) return coupling;
  for (std::size_t j = 0; j < size; ++j) coupling(first + j, first + j) = 0;
  std::vector<double> effects(size, 1.0);
  for (const double time : times) {
    distribution.info().sensitivity(time, distribution.knots(), effects.data());
    for (std::size_t j = 0; j < size; ++j) {
      add_scaled(coupling.column(first + j).subspan(first),
                 effects[j] / static_cast<double>(times.size()), effects);
    }
  }
  return coupling;
}

std::vector<double> sample_times(const Distribution& distribution, const EventTimes& events) {
  std::vector<double> times;
  const Knots knots = distribution.knots();
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    for (std::size_t k = 3; distribution.is_monotone() && k < knots.size(); ++k)
      times.push_back(std::lerp(knots[k - 1], knots[k], share));
    if (!distribution.is_spline() && !distribution.is_monotone())
      times.push_back(std::exp(events.mean + (3 * share - 2) * events.deviation));
    for (std::size_t k = 1; distribution.is_spline() && k < knots.size(); ++k) {
      times.push_back(std::exp(std::lerp(knots[k - 1], knots[k], share)));
    }
  }
  return times;
}

}  // namespace plateau
