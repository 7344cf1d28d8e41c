// Prentice's generalised gamma, and the gamma. With w = (log t - eta) / sigma, e^(Q w) / Q^2 is
// Gamma(1 / Q^2). Q = 1 is the Weibull, Q = sigma the gamma, and Q = 0 the log-normal.
#pragma once

#include "distributions/lognormal.hpp"
#include "numerics/gamma_functions.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

/// The sum of coefficients[k] x^k.
template <class J, std::size_t Size>
J polynomial(const J& argument, const std::array<double, Size>& coefficients) {
  const double x = value_of(argument);
  Taylor<double> sum{0, 0, 0};
  for (std::size_t k = Size; k-- > 0;) {
    sum = {sum.value * x + coefficients[k], sum.slope * x + sum.value,
           sum.bend * x + 2 * sum.slope};
  }
  return chain(argument, sum);
}

template <class J, std::size_t M>
Lifetime<J> compose_tail(const LogTail<M>& tail, const std::array<J, M>& arguments) {
  const auto unpack = [&](const typename LogTail<M>::Packed& f) {
    return compose(Jet<double, M>::from(
                       f[0], [&](std::size_t i) { return f[1 + i]; },
                       [&](std::size_t, std::size_t, std::size_t k) { return f[1 + M + k]; }),
                   arguments);
  };
  return {unpack(tail.probability), unpack(tail.hazard)};
}

/// Near Q = 0 the gamma's shape is huge and its derivatives cancel. Temme's uniform expansion
/// (DLMF 8.12) is instead smooth through 0: S = 1 - Phi(z) + phi(z) Q (c0 + c1 Q^2 + c2 Q^4 + ...).
template <class J>
Lifetime<J> nearly_normal_gamma(const J& w, const J& q) {
  constexpr auto kExpExcess = [] {  // 2 (e^y - 1 - y) / y^2
    std::array<double, 16> series{1};
    for (std::size_t k = 1; k < series.size(); ++k)
      series[k] = series[k - 1] / static_cast<double>(k + 2);
    return series;
  }();
  constexpr std::array kC0{-1.0 / 3,
                           1.0 / 12,
                           -2.0 / 135,
                           1.0 / 864,
                           1.0 / 2835,
                           -139.0 / 777600,
                           1.0 / 25515,
                           -571.0 / 261273600,
                           -281.0 / 151559100,
                           163879.0 / 197522841600,
                           -5221.0 / 29554024500};
  constexpr std::array kC1{-1.0 / 540, -1.0 / 288,     1.0 / 378,           -77.0 / 77760,
                           1.0 / 4860, -1.0 / 2488320, -2743.0 / 151559100, 41969.0 / 5486745600};
  constexpr std::array kC2{25.0 / 6048, -139.0 / 51840, 1.0 / 1296, 1.0 / 497664,
                           -6199.0 / 57736800};
  constexpr std::array kC3{101.0 / 155520, 571.0 / 2488320, -54179.0 / 115473600};
  constexpr std::array kStirling{0.0, 1.0 / 12, 0.0, -1.0 / 360, 0.0, 1.0 / 1260};

  const J z = w * sqrt(polynomial(q * w, kExpExcess));
  const J eta = q * z;
  const J q2 = q * q;
  const J series =
      polynomial(eta, kC0) +
      q2 * (polynomial(eta, kC1) + q2 * (polynomial(eta, kC2) + q2 * polynomial(eta, kC3)));
  const Lifetime<J> normal = standard_normal(z);
  const J correction = log1p(q * series * exp(normal.log_hazard));
  return {normal.log_survival + correction,
          normal.log_hazard - polynomial(q2, kStirling) - correction};
}

/// The survival and hazard of w.
template <class J>
Lifetime<J> standard_generalised_gamma(const J& w, const J& q) {
  const double size = std::abs(value_of(q));
  if (size < 0.08 && size * std::abs(value_of(w)) < 0.35) return nearly_normal_gamma(w, q);
  const bool rising = value_of(q) > 0;
  const J log_size = log(rising ? q : -q);
  const J shape = reciprocal(q * q);
  const J u = q * w - 2.0 * log_size;
  const Lifetime<J> tail =
      compose_tail<J, 2>(log_gamma_tail(value_of(shape), value_of(u), rising), {shape, u});
  return {tail.log_survival, tail.log_hazard + log_size};
}

struct GeneralisedGamma {
  static constexpr FamilyInfo kInfo{
      .name = "gengamma",
      .latency_scale = kLogTimeRatio,
      .parameters = "log_sigma, Q",
      .special_cases = "exponential, weibull, weibull_ph, lognormal, gamma, frechet",
      .lane_by_lane = true,
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        return {{{events.mean, std::log(events.deviation), 0}, {2}},
                {{events.weibull_log_scale(), -std::log(events.weibull_shape()), 1}, {2}}};
      }};

  template <class J>
  static Lifetime<J> at(const Time<double>& t, const J* p) {
    const Lifetime<J> standard = standard_generalised_gamma((t.log - p[0]) * exp(-p[1]), p[2]);
    return {standard.log_survival, standard.log_hazard - p[1] - t.log};
  }
};

/// t / e^eta is Gamma(shape).
struct Gamma {
  static constexpr FamilyInfo kInfo{
      .name = "gamma",
      .latency_scale = kLogTimeRatio,
      .parameters = "log_shape",
      .special_cases = "exponential",
      .lane_by_lane = true,
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        const double shape = (1 / events.deviation + 0.5) / events.deviation;
        return {{{events.mean - std::log(shape) + 0.5 / shape, std::log(shape)}}};
      }};

  template <class J>
  static Lifetime<J> at(const Time<double>& t, const J* p) {
    const J log_sigma = -0.5 * p[1];
    const std::array<J, 3> general{p[0] + p[1], log_sigma, exp(log_sigma)};
    return GeneralisedGamma::at(t, general.data());
  }
};

PLATEAU_ISA_END
}  // namespace plateau
