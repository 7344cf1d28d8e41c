#include "model/quantities.hpp"

#include <algorithm>

#include "model/quantiles.hpp"

namespace plateau {
namespace {

double cure(const Curves& curves, const Question& /*question*/, Slope slope) {
  return curves.cure(slope);
}

double uncured(const Curves& curves, const Question& /*question*/, Slope slope) {
  return 1 - curves.cure(-slope);
}

double incidence_predictor(const Curves& curves, const Question& /*question*/, Slope slope) {
  return curves.predictor(0, slope);
}

double latency_predictor(const Curves& curves, const Question& /*question*/, Slope slope) {
  return curves.predictor(curves.model().latency_design(), slope);
}

/// The predictor's interval, through the link.
Interval cure_interval(const Curves& curves, const Question& /*question*/, double z) {
  const Interval predictor = wald_interval(curves, Scale::identity, curves.predictor(0), z,
                                           [&](Slope slope) { curves.predictor(0, slope); });
  const Link link = curves.model().link;
  return {cure_probability(link, predictor.upper), cure_probability(link, predictor.lower)};
}

Interval uncured_interval(const Curves& curves, const Question& question, double z) {
  const Interval cured = cure_interval(curves, question, z);
  return {1 - cured.upper, 1 - cured.lower};
}

/// exp(log_value), for a function that adds the derivatives of its log.
template <class Function>
double probability_from_log(Slope slope, Function log_value) {
  const double value = std::exp(std::min(log_value(Slope{}), 0.0));
  if (slope) log_value(slope * value);
  return value;
}

/// (1 - p) / S(s).
double conditional_cure(const Curves& curves, const Question& question, Slope slope) {
  if (curves.survival(Group::uncured, question.survived) == 0 && curves.cure() > 0) return 1;
  return probability_from_log(slope, [&](Slope of_log) {
    return curves.log_cure(of_log) -
           curves.log_survival(Group::population, question.survived, -of_log);
  });
}

/// p Su(s) / S(s), or 1 once the event has been seen.
double posterior_uncured(const Curves& curves, const Question& question, Slope slope) {
  if (question.had_event) return 1;
  return probability_from_log(slope, [&](Slope of_log) {
    return curves.log_uncured(of_log) +
           curves.log_survival(Group::uncured, question.survived, of_log) -
           curves.log_survival(Group::population, question.survived, -of_log);
  });
}

/// S(t) / S(s), with t counted from the same origin as s.
double conditional_survival(const Curves& curves, const Question& question, Slope slope) {
  if (question.at.time <= question.survived.time) return 1;
  return probability_from_log(slope, [&](Slope of_log) {
    return curves.log_survival(Group::population, question.at, of_log) -
           curves.log_survival(Group::population, question.survived, -of_log);
  });
}

template <Group kGroup>
double survival(const Curves& curves, const Question& question, Slope slope) {
  return curves.survival(kGroup, question.at, slope);
}

template <Group kGroup>
double cumulative_hazard(const Curves& curves, const Question& question, Slope slope) {
  return 0 - curves.log_survival(kGroup, question.at, -slope);
}

template <Group kGroup>
double restricted_mean(const Curves& curves, const Question& question, Slope slope) {
  double area = 0;
  for (const auto& [moment, weight] : question.rule) {
    area += weight * curves.survival(kGroup, moment, slope * weight);
  }
  return std::min(area, question.at.time);
}

/// The mean as a share of the horizon is an average survival, so it takes survival's scale.
template <Group kGroup>
Interval restricted_mean_interval(const Curves& curves, const Question& question, double z) {
  const double horizon = question.at.time;
  if (horizon == 0) return {0, 0};
  const Interval share = wald_interval(
      curves, Scale::log_log, restricted_mean<kGroup>(curves, question, {}) / horizon, z,
      [&](Slope slope) { restricted_mean<kGroup>(curves, question, slope * (1 / horizon)); });
  return {share.lower * horizon, share.upper * horizon};
}

template <Group kGroup>
double quantile_of(const Curves& curves, const Question& question, Slope /*slope*/) {
  return quantile(curves, kGroup, question.probability);
}

template <Group kGroup>
Interval quantile_interval_of(const Curves& curves, const Question& question, double z) {
  return quantile_interval(curves, kGroup, question.probability, z);
}

constexpr Parts kIncidenceOnly{.latency = false};
constexpr Parts kLatencyOnly{.incidence = false};

// clang-format off
constexpr std::array<Quantity, kQuantityNames.size() - 1> kQuantities{{
    {.name = "cure", .parts = kIncidenceOnly, .needs_cure = true,
     .value = cure, .interval = cure_interval},
    {.name = "uncured", .parts = kIncidenceOnly, .needs_cure = true,
     .value = uncured, .interval = uncured_interval},
    {.name = "incidence_predictor", .parts = kIncidenceOnly, .needs_cure = true,
     .value = incidence_predictor},
    {.name = "latency_predictor", .parts = kLatencyOnly,
     .value = latency_predictor},
    {.name = "posterior_uncured", .needs_cure = true, .history = History::outcome,
     .scale = Scale::logit, .value = posterior_uncured},
    {.name = "survival", .argument = Argument::time,
     .scale = Scale::log_log, .value = survival<Group::population>},
    {.name = "uncured_survival", .parts = kLatencyOnly, .argument = Argument::time,
     .scale = Scale::log_log, .value = survival<Group::uncured>},
    {.name = "cumulative_hazard", .argument = Argument::time,
     .scale = Scale::log, .value = cumulative_hazard<Group::population>},
    {.name = "uncured_cumulative_hazard", .parts = kLatencyOnly, .argument = Argument::time,
     .scale = Scale::log, .value = cumulative_hazard<Group::uncured>},
    {.name = "quantile", .argument = Argument::probability,
     .value = quantile_of<Group::population>, .interval = quantile_interval_of<Group::population>},
    {.name = "uncured_quantile", .parts = kLatencyOnly, .argument = Argument::probability,
     .value = quantile_of<Group::uncured>, .interval = quantile_interval_of<Group::uncured>},
    {.name = "rmst", .argument = Argument::integral_to_time,
     .value = restricted_mean<Group::population>,
     .interval = restricted_mean_interval<Group::population>},
    {.name = "uncured_rmst", .parts = kLatencyOnly, .argument = Argument::integral_to_time,
     .value = restricted_mean<Group::uncured>,
     .interval = restricted_mean_interval<Group::uncured>},
    {.name = "conditional_cure", .needs_cure = true, .history = History::survived,
     .scale = Scale::logit, .value = conditional_cure},
    {.name = "conditional_survival", .argument = Argument::time, .history = History::survived,
     .scale = Scale::log_log, .value = conditional_survival},
}};
// clang-format on

static_assert(std::ranges::equal(std::span(kQuantityNames).subspan(1), kQuantities, {}, {},
                                 &Quantity::name));

}  // namespace

const Quantity& find_quantity(std::string_view name) {
  return *std::ranges::find(kQuantities, name, &Quantity::name);
}

Interval find_interval(const Quantity& quantity, const Curves& curves, const Question& question,
                       double estimate, double z) {
  if (quantity.interval != nullptr) return quantity.interval(curves, question, z);
  return wald_interval(curves, quantity.scale, estimate, z,
                       [&](Slope slope) { quantity.value(curves, question, slope); });
}

}  // namespace plateau
