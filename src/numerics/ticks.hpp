// Round numbers for an axis, or for default times.
#pragma once

#include <cmath>
#include <vector>

namespace plateau {

/// The most steps between the ticks of a plot's axis.
inline constexpr double kAxisSteps = 8;

/// The multiples, from `low` to `high`, of the least step of 1, 2 or 5 times a power of ten that
/// makes at most `most_steps` steps.
inline std::vector<double> round_ticks(double low, double high, double most_steps) {
  const double least_step = (high - low) / most_steps * (1 - 1e-9);
  if (!(least_step > 1e-14 * std::abs(high) && least_step > 1e-290)) return {low};
  const double exponent = std::floor(std::log10(least_step));
  const double power = std::pow(10.0, std::abs(exponent));
  // Dividing by a whole power of ten gives 0.3, where multiplying by 0.1 would not.
  const auto scaled = [&](double digits) { return exponent < 0 ? digits / power : digits * power; };
  double digit = 10;
  for (const double smaller : {5.0, 2.0, 1.0})
    digit = scaled(smaller) >= least_step ? smaller : digit;
  std::vector<double> ticks;
  const double step = scaled(digit);
  const double first = std::ceil(low / step - 1e-9);
  for (int k = 0; first + k <= high / step + 1e-9; ++k)
    ticks.push_back(scaled((first + k) * digit));
  return ticks;
}

}  // namespace plateau
