// 1 - Su = exp(-(e^eta / t)^shape).
#pragma once

#include "distributions/family.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

struct Frechet {
  static constexpr FamilyInfo kInfo{
      .name = "frechet",
      .latency_scale = kLogTimeRatio,
      .parameters = "log_shape",
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        // The tail is so heavy that most of it may lie beyond the events seen.
        const double log_shape = std::log(events.weibull_shape());
        return {{{events.mean - 0.45 * events.deviation, log_shape - 0.3}},
                {{events.mean + 2 * events.deviation, log_shape - 1}}};
      }};

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    const J z = exp(p[1]) * (p[0] - t.log);
    const J log_survival = chain(z, extreme_value_tails(value_of(z)).lower);
    return {log_survival, (z - log_survival) - capped_exp(z) + p[1] - t.log};
  }
};

PLATEAU_ISA_END
}  // namespace plateau
