// What EWE and the generalised modified Weibull share: a distribution function raised to a power.
#pragma once

#include "distributions/family.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

/// F = G^power, where G = 1 - exp(-e^z) and `log_rate` is the log of dz/dt.
template <class J>
Lifetime<J> exponentiated(const J& z, const J& log_rate, const J& log_power) {
  const J base_hazard = capped_exp(z);
  const J log_base = chain(z, extreme_value_tails(value_of(z)).lower);
  // y = log(-log F). Once 1 - G is below rounding, -log G is 1 - G itself.
  const auto late = value_of(base_hazard) > 40.0;
  const J y =
      log_power + select(late, -base_hazard, log(-select(late, constant_like(z, -1.0), log_base)));
  const J log_survival = chain(y, extreme_value_tails(value_of(y)).lower);
  const J log_density = log_power - capped_exp(y) - log_base - base_hazard + z + log_rate;
  // Far out the power no longer matters to the hazard, and the difference would cancel.
  return {log_survival,
          select(late && value_of(y) < -40.0, z + log_rate, log_density - log_survival)};
}

PLATEAU_ISA_END
}  // namespace plateau
