// Su = 1 - Phi((log t - eta) / sigma).
#pragma once

#include "distributions/family.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

/// log(1 - Phi(z)), and the log of phi(z) over that.
template <class J>
Lifetime<J> standard_normal(const J& z) {
  const auto x = value_of(z);
  const auto tail = normal_lower_tail(-x);
  // Far out, the hazard is better read off the tail's slope than as a difference of logs.
  const auto log_hazard =
      select(x > 5.0, log(max(tail.slope, 1.0)), -0.5 * x * x - kLogRootTwoPi - tail.value);
  const auto excess = select(x > 5.0, -tail.bend / max(tail.slope, 1.0), tail.slope - x);
  return {chain(z, {tail.value, -tail.slope, tail.bend}),
          chain(z, {log_hazard, excess, -1.0 - tail.bend})};
}

struct LogNormal {
  static constexpr FamilyInfo kInfo{
      .name = "lognormal",
      .latency_scale = kLogTimeRatio,
      .parameters = "log_sigma",
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        return {{{events.mean, std::log(events.deviation)}}};
      }};

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    const Lifetime<J> standard = standard_normal((t.log - p[0]) * exp(-p[1]));
    return {standard.log_survival, standard.log_hazard - p[1] - t.log};
  }
};

PLATEAU_ISA_END
}  // namespace plateau
