// How incidence and latency combine into the survival of the whole population.
#pragma once

#include <array>
#include <string_view>

#include "numerics/jet_functions.hpp"
#include "support/options.hpp"

namespace plateau {

enum class Structure { mixture, nonmixture, none };

inline constexpr std::array<std::string_view, 3> kStructureNames{"mixture", "nonmixture", "none"};

inline constexpr Option kStructure{
    .name = "structure",
    .type = OptionType::choice,
    .default_value = "mixture",
    .choices = kStructureNames,
    .help = "mixture: S = 1 - p + p Su. nonmixture: S = (1 - p)^(1 - Su). none: S = Su, no cure."};

PLATEAU_ISA_BEGIN

/// log p and log(1 - p) as jets whose variable 0 is the incidence predictor.
template <class J>
struct Shares {
  J log_uncured;
  J log_cured;

  template <class T>
  static Shares from(const LogTails<T>& tails) {
    return {J::of(0, tails.lower), J::of(0, tails.upper)};
  }
};

/// log S, from log Su. See log_add for `damping`.
template <class J>
J log_population_survival(Structure structure, const Shares<J>& shares, const J& log_latency,
                          double damping = 0) {
  if (structure == Structure::none) return log_latency;
  if (structure == Structure::nonmixture) return -(shares.log_cured * expm1(log_latency));
  return log_add(shares.log_cured, shares.log_uncured + log_latency, damping);
}

/// The log of the population's event density, from that of the latency and log S.
template <class J>
J log_population_density(Structure structure, const Shares<J>& shares, const J& log_density,
                         const J& log_survival) {
  if (structure == Structure::none) return log_density;
  if (structure == Structure::nonmixture)
    return log(-shares.log_cured) + log_density + log_survival;
  return shares.log_uncured + log_density;
}

/// 1 - S(later) / S(now), from log Su at both times and log S(now).
template <class J>
J population_fall(Structure structure, const Shares<J>& shares, const J& log_latency,
                  const J& log_survival, const J& log_latency_later) {
  const J latency_fall = -expm1(log_latency_later - log_latency);
  if (structure == Structure::none) return latency_fall;
  if (structure == Structure::nonmixture)
    return -expm1(shares.log_cured * exp(log_latency) * latency_fall);
  return exp(shares.log_uncured + log_latency - log_survival) * latency_fall;
}

PLATEAU_ISA_END
}  // namespace plateau
