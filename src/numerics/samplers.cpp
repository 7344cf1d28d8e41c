#include "numerics/samplers.hpp"

#include <cmath>

#include "numerics/normal.hpp"

namespace plateau {
namespace {

/// Marsaglia and Tsang's method, for a shape of at least 1.
double draw_gamma(RandomStream& random, double shape) {
  const double d = shape - 1.0 / 3;
  while (true) {
    const double z = normal_quantile(random.uniform());
    const double v = std::pow(1 + z / std::sqrt(9 * d), 3);
    if (v > 0 && std::log(random.uniform()) < z * z / 2 + d * (1 - v + std::log(v))) return d * v;
  }
}

}  // namespace

double draw_binomial(RandomStream& random, double trials, double probability) {
  // The median of the trials' uniforms has a beta distribution, and settles half of them at once.
  double successes = 0;
  while (trials > 16) {
    const double rank = std::ceil(trials / 2);
    const double below = draw_gamma(random, rank);
    const double median = below / (below + draw_gamma(random, trials + 1 - rank));
    if (median >= probability) {
      trials = rank - 1;
      probability /= median;
    } else {
      successes += rank;
      trials -= rank;
      probability = (probability - median) / (1 - median);
    }
  }
  for (int trial = 0; trial < trials; ++trial) successes += random.uniform() < probability ? 1 : 0;
  return successes;
}

}  // namespace plateau
