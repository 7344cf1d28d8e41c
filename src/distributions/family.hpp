// What a latency distribution provides.
//
// A family is a struct with a FamilyInfo, `kInfo`, and one formula:
//   template <class J, class T> static Lifetime<J> at(const Time<T>& t, const J* parameters);
// T is double or Pack, and J is T or a jet of T. Parameter 0 is the latency predictor; every
// parameter ranges over the whole real line. A family with knots has no fixed number of
// parameters, so it provides `expand` instead, as piecewise.hpp does.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "numerics/jet_functions.hpp"

namespace plateau {

inline constexpr std::size_t kMaxParameters = 20;

/// The log times of the observed events, from which starting values are made.
struct EventTimes {
  double mean = 0;
  double deviation = 1;

  double typical() const { return std::exp(mean); }
  /// The Weibull with these moments.
  double weibull_shape() const { return 1.2825 / deviation; }
  double weibull_log_scale() const { return mean + 0.45 * deviation; }
};

struct Start {
  std::vector<double> values;
  std::vector<std::size_t> held = {};  ///< parameters to hold at first, which fits a nested family
};

using Knots = std::span<const double>;

enum class KnotRule { none, pieces, monotone, spline, latent_spline };

struct FamilyInfo {
  std::string_view name;
  std::string_view latency_scale;       ///< what a latency coefficient is
  std::string_view parameters = "";     ///< comma-separated: those after the latency predictor
  std::string_view special_cases = "";  ///< comma-separated families nested in this one
  KnotRule knots = KnotRule::none;
  bool lane_by_lane = false;       ///< the formula branches, so it takes doubles but not packs
  bool has_power_of_time = false;  ///< e^eta multiplies t^exp(parameter 1), so eta has odd units
  std::vector<Start> (*starts)(const EventTimes& events, Knots knots);

  /// Roughly how much log H moves with each parameter at a time, where that is far from 1.
  void (*sensitivity)(double time, Knots knots, double* out) = nullptr;

  constexpr std::size_t fixed_size() const {
    return parameters.empty() ? 1
                              : 2 + static_cast<std::size_t>(std::ranges::count(parameters, ','));
  }
};

inline constexpr std::string_view kLogHazardRatio = "log hazard ratio";
inline constexpr std::string_view kLogTimeRatio = "log time ratio";

PLATEAU_ISA_BEGIN

template <class T>
struct Time {
  T value;  ///< above 0
  T log;
};

template <class J>
struct Lifetime {
  J log_survival;
  J log_hazard;
};

/// A jet whose number of variables is known only at run time.
template <class T>
struct Expansion {
  T value;
  std::array<T, kMaxParameters + 1> gradient;
  std::array<T, pair_index(kMaxParameters + 1, 0)> hessian;
};

/// From the log cumulative hazard and the log of its derivative in time.
template <class J>
Lifetime<J> from_log_cumulative_hazard(const J& log_cumulative, const J& log_rate_of_log) {
  return {-capped_exp(log_cumulative), log_cumulative + log_rate_of_log};
}

PLATEAU_ISA_END
}  // namespace plateau
