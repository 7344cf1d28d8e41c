// The exponentiated Weibull exponential, 1 - Su = (1 - exp(-alpha (e^(lambda t) - 1)^beta))^epsilon
// with alpha = e^eta, and its five sub-models.
#pragma once

#include "distributions/exponentiated.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

/// A start with this beta and epsilon, in which lambda times a typical event time is `growth`.
inline std::vector<double> ewe_start(const EventTimes& events, double growth, double beta,
                                     double epsilon) {
  const double hazard_at_median = -std::log1p(-std::pow(0.5, 1 / epsilon));
  return {std::log(hazard_at_median) - beta * std::log(std::expm1(growth)),
          std::log(growth) - events.mean, std::log(beta), std::log(epsilon)};
}

struct Ewe {
  static constexpr FamilyInfo kInfo{
      .name = "ewe",
      .latency_scale = "log alpha ratio",
      .parameters = "log_lambda, log_beta, log_epsilon",
      .special_cases = "eee, ere, we, ee, re",
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        return {{ewe_start(events, 0.2, 1, 1), {2}},
                {ewe_start(events, 0.2, 1, 1), {3}},
                {ewe_start(events, 0.2, 2, 0.5), {2}},
                {ewe_start(events, 0.5, 0.25, 20)}};
      }};

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    const J growth = exp(p[1]) * t.value;
    const J z = p[0] + exp(p[2]) * (p[1] + t.log + log_expm1_ratio(growth));
    return exponentiated(z, p[2] - t.log - log_expm1_ratio(-growth), p[3]);
  }
};

inline constexpr int kFree = 0;

/// EWE with beta and epsilon each held at a whole number, or left free.
template <int kBeta, int kEpsilon>
struct EweWith {
  static constexpr FamilyInfo info(std::string_view name, std::string_view special_cases = "") {
    const std::string_view with_third =
        kBeta == kFree ? "log_lambda, log_beta" : "log_lambda, log_epsilon";
    return {.name = name,
            .latency_scale = kEpsilon == 1 ? kLogHazardRatio : Ewe::kInfo.latency_scale,
            .parameters = kBeta == kFree || kEpsilon == kFree ? with_third : "log_lambda",
            .special_cases = special_cases,
            .starts = starts};
  }

  static std::vector<Start> starts(const EventTimes& events, Knots /*knots*/) {
    std::vector<Start> result;
    for (const double growth : {0.2, 0.01}) {
      std::vector<double> values = ewe_start(events, growth, kBeta == kFree ? 1 : kBeta, 1);
      values.resize(2);
      if (kBeta == kFree || kEpsilon == kFree) {
        values.push_back(0);
        result.push_back({values, {2}});
      }
      result.push_back({values});
    }
    return result;
  }

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    const auto log_of = [&](int held) {
      return held == kFree ? p[2] : constant_like(p[0], std::log(held));
    };
    const std::array<J, 4> all{p[0], p[1], log_of(kBeta), log_of(kEpsilon)};
    return Ewe::at(t, all.data());
  }
};

struct Eee : EweWith<1, kFree> {
  static constexpr FamilyInfo kInfo = info("eee", "ee");
};
struct Ere : EweWith<2, kFree> {
  static constexpr FamilyInfo kInfo = info("ere", "re");
};
struct We : EweWith<kFree, 1> {
  static constexpr FamilyInfo kInfo = info("we", "ee, re");
};
struct Ee : EweWith<1, 1> {
  static constexpr FamilyInfo kInfo = info("ee");
};
struct Re : EweWith<2, 1> {
  static constexpr FamilyInfo kInfo = info("re");
};

PLATEAU_ISA_END
}  // namespace plateau
