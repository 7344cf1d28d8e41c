// A hazard that is constant between cuts: e^eta up to the first, and e^(eta + log_ratio k) in piece
// k. A time at a cut belongs to the piece that ends there.
#pragma once

#include "distributions/family.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

struct Piecewise {
  static constexpr FamilyInfo kInfo{
      .name = "piecewise",
      .latency_scale = kLogHazardRatio,
      .special_cases = "exponential",
      .knots = KnotRule::pieces,
      .starts = [](const EventTimes& events, Knots cuts) -> std::vector<Start> {
        std::vector<double> values(cuts.size() + 1);
        values[0] = -events.weibull_log_scale();
        return {{values}};
      }};

  template <int kOrder, class T>
  static void expand(Knots cuts, const Time<T>& t, const T* p, Expansion<T>& log_survival,
                     Expansion<T>& log_hazard) {
    log_survival.value = 0.0;
    log_hazard.value = p[0];
    for (std::size_t k = 0; k <= cuts.size(); ++k) {
      const double from = k == 0 ? 0 : cuts[k - 1];
      const T until = k < cuts.size() ? min(t.value, T(cuts[k])) : t.value;
      const T log_rate = k == 0 ? p[0] : p[0] + p[k];
      const T accrued = -max(until - from, T(0.0)) * exp(min(log_rate, T(250.0)));
      const auto inside = t.value > from && t.value == until;
      log_survival.value = log_survival.value + accrued;
      log_hazard.value = select(inside, log_rate, log_hazard.value);
      if constexpr (kOrder > 0) {
        log_survival.gradient[k] = accrued;
        log_hazard.gradient[k] = select(inside, T(1.0), T(0.0));
        for (std::size_t j = 0; kOrder > 1 && j <= k; ++j) {
          log_survival.hessian[pair_index(k, j)] = j == 0 || j == k ? accrued : T(0.0);
          log_hazard.hessian[pair_index(k, j)] = 0.0;
        }
      }
    }
    log_survival.gradient[0] = log_survival.hessian[0] = log_survival.value;
    log_hazard.gradient[0] = 1.0;
  }
};

PLATEAU_ISA_END
}  // namespace plateau
