#include "model/quantity_formulas.hpp"

#include <algorithm>

#include "model/areas.hpp"
#include "model/quantiles.hpp"

namespace plateau::formulas {
namespace {

/// exp(log_value), for a function that adds the derivatives of its log.
template <class Function>
double probability_from_log(Slope slope, Function log_value) {
  const double value = std::exp(std::min(log_value(Slope{}), 0.0));
  if (slope) log_value(slope * value);
  return value;
}

/// first * second, each a function that adds its own derivatives.
template <class First, class Second>
double product_of(Slope slope, First first, Second second) {
  const double left = first(Slope{});
  if (left == 0) return 0;
  const double right = second(slope * left);
  if (slope && std::isfinite(right)) first(slope * right);
  return left * right;
}

/// S(later) / S(earlier).
double survival_ratio(const Curves& curves, Group group, const Moment& earlier, const Moment& later,
                      Slope slope) {
  return probability_from_log(slope, [&](Slope of_log) {
    return curves.log_survival(group, later, of_log) - curves.log_survival(group, earlier, -of_log);
  });
}

/// The chance of dying of the disease by `to`, for a patient alive at `from`: all deaths, less
/// others.
double disease_deaths(const Curves& curves, const Moment& from, double to, Slope slope) {
  if (from.time >= to) return 0;
  const double alive = survival_ratio(curves, Group::all_causes, from,
                                      curves.moment(std::min(to, kEndOfTime)), -slope);
  return std::max(
      1 - alive - area(curves, Group::all_causes, from.time, to, {.expected_hazard = true}, -slope),
      0.0);
}

}  // namespace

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

/// (1 - p) / S(s).
double conditional_cure(const Curves& curves, const Question& question, Slope slope) {
  if (curves.survival(Group::uncured, question.survived) == 0 && curves.cure() > 0) return 1;
  return probability_from_log(slope, [&](Slope of_log) {
    return curves.log_cure(of_log) - curves.log_survival(Group::net, question.survived, -of_log);
  });
}

/// p Su(s) / S(s), or 1 once the event has been seen.
double posterior_uncured(const Curves& curves, const Question& question, Slope slope) {
  if (question.had_event) return 1;
  return probability_from_log(slope, [&](Slope of_log) {
    return curves.log_uncured(of_log) +
           curves.log_survival(Group::uncured, question.survived, of_log) -
           curves.log_survival(Group::net, question.survived, -of_log);
  });
}

double survival(const Curves& curves, const Question& question, Slope slope) {
  return curves.survival(question.group, question.at, slope);
}

/// Both times are counted from the same origin.
double conditional_survival(const Curves& curves, const Question& question, Slope slope) {
  if (question.at.time <= question.survived.time) return 1;
  return survival_ratio(curves, question.group, question.survived, question.at, slope);
}

double cumulative_hazard(const Curves& curves, const Question& question, Slope slope) {
  return 0 - curves.log_survival(question.group, question.at, -slope);
}

double hazard(const Curves& curves, const Question& question, Slope slope) {
  return curves.hazard(question.group, question.at, slope);
}

double density(const Curves& curves, const Question& question, Slope slope) {
  return product_of(
      slope, [&](Slope s) { return survival(curves, question, s); },
      [&](Slope s) { return hazard(curves, question, s); });
}

double quantile(const Curves& curves, const Question& question, Slope slope) {
  return plateau::quantile(curves, question.group, question.probability, slope);
}

/// When the chance of being cured, given survival so far, reaches the probability.
double time_to_cure(const Curves& curves, const Question& question, Slope slope) {
  const double time =
      time_of_log_survival(curves, Group::net, curves.log_cure() - std::log(question.probability));
  if (slope && time > 0 && std::isfinite(time)) {
    const Moment at = curves.moment(time);
    const Slope per_hazard = slope * (1 / curves.hazard(Group::net, at));
    curves.log_survival(Group::net, at, per_hazard);
    curves.log_cure(-per_hazard);
  }
  return time;
}

double restricted_mean(const Curves& curves, const Question& question, Slope slope) {
  double sum =
      question.rule.empty() ? area_up_to(curves, question.group, question.at.time, slope) : 0;
  for (const auto& [moment, weight] : question.rule)
    sum += weight * curves.survival(question.group, moment, slope * weight);
  return std::min(sum, question.at.time);
}

double life_years(const Curves& curves, const Question& question, Slope slope) {
  return question.years_per_unit * area(curves, question.group, 0, question.horizon,
                                        {question.discount_rate}, slope * question.years_per_unit);
}

/// At time 0 this is the mean.
double mean_residual_life(const Curves& curves, const Question& question, Slope slope) {
  return area(curves, question.group, question.at.time, question.horizon, {}, slope);
}

double loss_of_lifetime(const Curves& curves, const Question& question, Slope slope) {
  const double expected = area(curves, Group::expected, question.at.time, question.horizon, {}, {});
  return std::max(expected - mean_residual_life(curves, question, -slope), 0.0);
}

double crude_disease(const Curves& curves, const Question& question, Slope slope) {
  return disease_deaths(curves, curves.moment(0), question.at.time, slope);
}

double crude_other(const Curves& curves, const Question& question, Slope slope) {
  return area(curves, Group::all_causes, 0, question.at.time, {.expected_hazard = true}, slope);
}

double disease_death_after(const Curves& curves, const Question& question, Slope slope) {
  return disease_deaths(curves, question.at, question.horizon, slope);
}

double everyone(const Curves& /*curves*/, const Question& /*question*/, Slope /*slope*/) {
  return 1;
}

double alive(const Curves& curves, const Question& question, Slope slope) {
  return survival(curves, question, slope);
}

double survived(const Curves& curves, const Question& question, Slope slope) {
  return curves.survival(question.group, question.survived, slope);
}

double uncured_share(const Curves& curves, const Question& question, Slope slope) {
  return curves.model().has_cure() ? uncured(curves, question, slope) : 1;
}

double uncured_and_alive(const Curves& curves, const Question& question, Slope slope) {
  return product_of(
      slope, [&](Slope s) { return uncured_share(curves, question, s); },
      [&](Slope s) { return alive(curves, question, s); });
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

/// The mean as a share of the horizon is an average survival, so it takes survival's scale.
Interval restricted_mean_interval(const Curves& curves, const Question& question, double z) {
  const double horizon = question.at.time;
  if (horizon == 0) return {0, 0};
  const Interval share =
      wald_interval(curves, Scale::log_log, restricted_mean(curves, question, {}) / horizon, z,
                    [&](Slope slope) { restricted_mean(curves, question, slope * (1 / horizon)); });
  return {share.lower * horizon, share.upper * horizon};
}

Interval quantile_interval(const Curves& curves, const Question& question, double z) {
  if (curves.model().latency->is_stepped())
    return plateau::quantile_interval(curves, question.group, question.probability, z);
  const double estimate = quantile(curves, question, {});
  if (std::isfinite(estimate)) {
    return wald_interval(curves, Scale::log, estimate, z,
                         [&](Slope slope) { quantile(curves, question, slope); });
  }
  // Never reached: the lower limit is the time at which the curve's lower limit reaches the level.
  const auto has_crossed = [&](double log_time) {
    const Moment at = curves.moment(std::exp(log_time));
    return wald_interval(curves, Scale::log_log, curves.survival(question.group, at), z,
                         [&](Slope slope) { curves.survival(question.group, at, slope); })
               .lower <= 1 - question.probability;
  };
  double high = std::log(time_scale(curves.model())) + 10;
  double low = high - 20;
  if (!has_crossed(high)) return {kInfinity, kInfinity};
  while (high - low > 1e-9) (has_crossed((low + high) / 2) ? high : low) = (low + high) / 2;
  return {std::exp(high), kInfinity};
}

}  // namespace plateau::formulas
