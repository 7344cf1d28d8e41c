// Latencies of the form Su = G(predictors, L), where L is a baseline left to the data.
#pragma once

#include <array>
#include <string_view>

#include "numerics/jet_functions.hpp"

namespace plateau {

/// With b the latency predictor, and c a second one that acts on the hazard:
///   cox                 Su = exp(-L e^b)
///   proportional_odds   Su = 1 / (1 + L e^-b)
///   gamma_frailty       Su = (1 + L e^-b)^(-e^c)
///   ph_po               Su = 1 / (1 + (exp(L e^c) - 1) e^-b)
///   promotion           Su = 1 - L, for the promotion-time model while it is being fitted
enum class Transformation { cox, proportional_odds, gamma_frailty, ph_po, promotion };

inline constexpr std::array<std::string_view, 4> kTransformationNames{"cox", "proportional_odds",
                                                                      "gamma_frailty", "ph_po"};

constexpr bool has_second_predictor(Transformation form) {
  return form == Transformation::gamma_frailty || form == Transformation::ph_po;
}

PLATEAU_ISA_BEGIN

template <class J>
struct Transformed {
  J log_survival;
  J log_density;  ///< log(-dSu/dL)
};

/// Not for `promotion`. J is double or a jet.
template <class J>
Transformed<J> transform(Transformation form, const J& b, const J& c, const J& baseline) {
  if (form == Transformation::cox) {
    const J log_survival = -(baseline * capped_exp(b));
    return {log_survival, b + log_survival};
  }
  const J odds_ratio = capped_exp(-b);
  if (form == Transformation::ph_po) {
    // Su = s / (s + (1 - s) e^-b) with s = exp(-L e^c), which cannot overflow or cancel.
    const J log_s = -(baseline * capped_exp(c));
    const J log_divisor = log(exp(log_s) - expm1(log_s) * odds_ratio);
    return {log_s - log_divisor, c - b + log_s - 2.0 * log_divisor};
  }
  const J log_divisor = log1p(baseline * odds_ratio);
  if (form == Transformation::proportional_odds) return {-log_divisor, -b - 2.0 * log_divisor};
  const J log_survival = -(capped_exp(c) * log_divisor);
  return {log_survival, c - b + log_survival - log_divisor};
}

PLATEAU_ISA_END
}  // namespace plateau
