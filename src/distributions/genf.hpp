// Prentice's generalised F. P = 0 is the generalised gamma; Q = 0 with P = 1 is the log-logistic.
#pragma once

#include "distributions/gengamma.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

/// The survival and hazard of w = (log t - eta) / sigma. With delta^2 = Q^2 + 2 P and shapes
/// a, b = 2 / (delta (delta +- Q)), delta w + log(a / b) is the logit of a Beta(a, b).
template <class J>
Lifetime<J> standard_generalised_f(const J& w, const J& q, const J& p) {
  const J delta = sqrt(q * q + 2.0 * p);
  const bool positive = value_of(q) > 0;
  const J larger = positive ? delta + q : delta - q;
  const J smaller = 2.0 * p * reciprocal(larger);  // delta - |Q|, without the cancellation
  const J a = 2.0 * reciprocal(delta * (positive ? larger : smaller));
  const J b = 2.0 * reciprocal(delta * (positive ? smaller : larger));
  const J u = delta * w + log(a) - log(b);
  const Lifetime<J> tail =
      compose_tail<J, 3>(log_beta_upper_tail(value_of(a), value_of(b), value_of(u)), {a, b, u});
  return {tail.log_survival, tail.log_hazard + log(delta)};
}

struct GeneralisedF {
  static constexpr FamilyInfo kInfo{
      .name = "genf",
      .latency_scale = kLogTimeRatio,
      .parameters = "log_sigma, Q, log_P",
      .special_cases = "gengamma, loglogistic",
      .lane_by_lane = true,
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        const double log_sigma = std::log(events.deviation);
        return {{{events.mean, log_sigma - 0.25, 0, 0}, {2, 3}},
                {{events.mean, log_sigma, 0.3, -5}, {3}}};
      }};

  template <class J>
  static Lifetime<J> at(const Time<double>& t, const J* p) {
    const J w = (t.log - p[0]) * exp(-p[1]);
    const Lifetime<J> standard = value_of(p[3]) > std::log(kSmallP)
                                     ? standard_generalised_f(w, p[2], exp(p[3]))
                                     : near_limit(w, p[2], p[3]);
    return {standard.log_survival, standard.log_hazard - p[1] - t.log};
  }

 private:
  static constexpr double kSmallP = 1e-4;

  /// Fits often run to P = 0, where the beta's shapes are too large to compute with. Below kSmallP
  /// the hazard is taken as linear in P, which is right to order kSmallP^2.
  template <class J>
  static Lifetime<J> near_limit(const J& w, const J& q, const J& log_p) {
    const Lifetime<J> limit = standard_generalised_gamma(w, q);
    const Lifetime<J> edge = standard_generalised_f(w, q, constant_like(w, kSmallP));
    const J share = exp(log_p - std::log(kSmallP));
    const bool limit_is_higher = value_of(limit.log_hazard) > value_of(edge.log_hazard);
    const Lifetime<J>& high = limit_is_higher ? limit : edge;
    const Lifetime<J>& low = limit_is_higher ? edge : limit;
    const J low_share = limit_is_higher ? share : 1.0 - share;
    const J high_share = limit_is_higher ? 1.0 - share : share;
    return {limit.log_survival + share * (edge.log_survival - limit.log_survival),
            high.log_hazard + log(high_share + low_share * exp(low.log_hazard - high.log_hazard))};
  }
};

PLATEAU_ISA_END
}  // namespace plateau
