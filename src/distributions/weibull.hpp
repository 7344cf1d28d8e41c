// The Weibull in both its forms, and the exponential.
#pragma once

#include "distributions/family.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

/// Su = exp(-(t / e^eta)^shape).
struct Weibull {
  static constexpr FamilyInfo kInfo{
      .name = "weibull",
      .latency_scale = kLogTimeRatio,
      .parameters = "log_shape",
      .special_cases = "exponential",
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        return {{{events.weibull_log_scale(), std::log(events.weibull_shape())}}};
      }};

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    return from_log_cumulative_hazard(exp(p[1]) * (t.log - p[0]), p[1] - t.log);
  }
};

/// Su = exp(-e^eta t^shape).
struct WeibullPh {
  static constexpr FamilyInfo kInfo{
      .name = "weibull_ph",
      .latency_scale = kLogHazardRatio,
      .parameters = "log_shape",
      .special_cases = "exponential",
      .has_power_of_time = true,
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        const double shape = events.weibull_shape();
        return {{{-shape * events.weibull_log_scale(), std::log(shape)}}};
      },
      .sensitivity = [](double time, Knots, double* out) { out[1] = std::log(time); }};

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    return from_log_cumulative_hazard(p[0] + exp(p[1]) * t.log, p[1] - t.log);
  }
};

/// Su = exp(-e^eta t).
struct Exponential {
  static constexpr FamilyInfo kInfo{
      .name = "exponential",
      .latency_scale = kLogHazardRatio,
      .starts = [](const EventTimes& events, Knots) -> std::vector<Start> {
        return {{{-events.weibull_log_scale()}}};
      }};

  template <class J, class T>
  static Lifetime<J> at(const Time<T>& t, const J* p) {
    return {-capped_exp(p[0] + t.log), p[0]};
  }
};

PLATEAU_ISA_END
}  // namespace plateau
