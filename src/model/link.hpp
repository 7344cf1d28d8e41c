// The link between the incidence predictor and p, the probability of being uncured.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "numerics/log_probability.hpp"
#include "support/options.hpp"

namespace plateau {

enum class Link { logit, probit, cloglog, loglog, identity };

inline constexpr std::array<std::string_view, 5> kLinkNames{"logit", "probit", "cloglog", "loglog",
                                                            "identity"};

inline constexpr Option kLink{
    .name = "link",
    .type = OptionType::choice,
    .default_value = "logit",
    .choices = kLinkNames,
    .help = "Link from the incidence predictor to the chance of being uncured."};

/// 1 - p. With the identity link it is kept within 0 and 1.
inline double cure_probability(Link link, double predictor) {
  switch (link) {
    case Link::logit:
      return 1 / (1 + std::exp(predictor));
    case Link::probit:
      return normal_cdf(-predictor);
    case Link::cloglog:
      return std::exp(-std::exp(predictor));
    case Link::identity:
      return std::clamp(1 - predictor, 0.0, 1.0);
    default:
      return -std::expm1(-std::exp(-predictor));
  }
}

/// The inverse of cure_probability.
inline double predictor_for_cure(Link link, double cure) {
  switch (link) {
    case Link::logit:
      return std::log1p(-cure) - std::log(cure);
    case Link::probit:
      return -normal_quantile(cure);
    case Link::cloglog:
      return std::log(-std::log(cure));
    case Link::identity:
      return 1 - cure;
    default:
      return -std::log(-std::log1p(-cure));
  }
}

PLATEAU_ISA_BEGIN

/// `lower` is log p and `upper` is log(1 - p).
template <class T>
LogTails<T> log_incidence(Link link, T predictor) {
  switch (link) {
    case Link::logit:
      return logistic_tails(predictor);
    case Link::probit:
      return normal_tails(predictor);
    case Link::cloglog:
      return extreme_value_tails(predictor);
    case Link::identity:
      return uniform_tails(predictor);
    default:
      return mirrored(extreme_value_tails(-predictor));
  }
}

PLATEAU_ISA_END
}  // namespace plateau
