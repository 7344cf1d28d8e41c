// The hazard is exp(eta + shape t). With a shape below 0, Su levels off above 0.
#pragma once

#include "distributions/family.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

struct Gompertz {
  static constexpr FamilyInfo kInfo{
      .name = "gompertz",
      .latency_scale = kLogHazardRatio,
      .parameters = "shape",
      .special_cases = "exponential",
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        return {{{-events.weibull_log_scale(), 0}}};
      },
      .sensitivity = [](double time, Knots, double* out) { out[1] = time; }};

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    const J growth = p[1] * t.value;
    J log_span = t.log + log_expm1_ratio(growth);
    const auto levelled = value_of(growth) < -33.0;  // there the two logs above cancel unevenly
    if (any(levelled))
      log_span =
          select(levelled, -log(select(levelled, -p[1], constant_like(growth, 1.0))), log_span);
    return {-capped_exp(p[0] + log_span), p[0] + growth};
  }
};

PLATEAU_ISA_END
}  // namespace plateau
