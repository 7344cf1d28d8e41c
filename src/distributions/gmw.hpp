// The generalised modified Weibull, 1 - Su = (1 - exp(-alpha t^gamma e^(lambda t)))^beta with
// alpha = e^eta.
#pragma once

#include "distributions/exponentiated.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

struct Gmw {
  static constexpr FamilyInfo kInfo{
      .name = "gmw",
      .latency_scale = "log alpha ratio",
      .parameters = "log_gamma, log_lambda, log_beta",
      .has_power_of_time = true,
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        const auto start = [&](double gamma, double growth, double beta) -> std::vector<double> {
          const double hazard_at_median = -std::log1p(-std::pow(0.5, 1 / beta));
          return {std::log(hazard_at_median) - gamma * events.mean - growth, std::log(gamma),
                  std::log(growth) - events.mean, std::log(beta)};
        };
        const double shape = events.weibull_shape();
        return {{start(shape, 1e-3, 1), {2, 3}},
                {start(shape, 0.1, 1), {3}},
                {start(shape / 4, 0.05, 20)}};
      }};

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    const J gamma = exp(p[1]);
    const J growth = exp(p[2]) * t.value;
    return exponentiated(p[0] + gamma * t.log + growth, log(gamma + growth) - t.log, p[3]);
  }
};

PLATEAU_ISA_END
}  // namespace plateau
