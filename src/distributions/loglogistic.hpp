// Su = 1 / (1 + (t / e^eta)^shape).
#pragma once

#include "distributions/family.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

struct LogLogistic {
  static constexpr FamilyInfo kInfo{
      .name = "loglogistic",
      .latency_scale = kLogTimeRatio,
      .parameters = "log_shape",
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        return {{{events.mean, std::log(1.8138 / events.deviation)}}};  // pi / sqrt(3)
      }};

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    const J z = exp(p[1]) * (t.log - p[0]);
    const LogTails<T> tails = logistic_tails(value_of(z));
    return {chain(z, tails.upper), chain(z, tails.lower) + p[1] - t.log};
  }
};

PLATEAU_ISA_END
}  // namespace plateau
