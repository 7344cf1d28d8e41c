#include "numerics/samplers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "numerics/normal.hpp"

namespace plateau {

void draw_normals(RandomStream& random, std::span<double> values) {
  for (std::size_t j = 0; j < values.size(); j += 2) {
    const double radius = std::sqrt(-2 * std::log(random.uniform()));
    const double angle = 2 * std::numbers::pi * random.uniform();
    values[j] = radius * std::cos(angle);
    if (j + 1 < values.size()) values[j + 1] = radius * std::sin(angle);
  }
}

// Far out, by Robert's rejection from an exponential.
double draw_normal_above(RandomStream& random, double least) {
  while (least < 0.25) {
    std::array<double, 2> pair{};
    draw_normals(random, pair);
    for (const double z : pair) {
      if (z > least) return z;
    }
  }
  const double rate = (least + std::hypot(least, 2)) / 2;
  while (true) {
    const double z = least - std::log(random.uniform()) / rate;
    if (!(std::log(random.uniform()) > -(z - rate) * (z - rate) / 2)) return z;
  }
}

double draw_normal_between(RandomStream& random, double lower, double upper) {
  if (lower > 0) return -draw_normal_between(random, -upper, -lower);
  return std::clamp(
      normal_quantile(std::lerp(normal_cdf(lower), normal_cdf(upper), random.uniform())), lower,
      upper);
}

// Marsaglia and Tsang's method.
double draw_gamma(RandomStream& random, double shape) {
  if (shape < 1) {
    const double larger = draw_gamma(random, shape + 1);
    return larger * std::pow(random.uniform(), 1 / shape);
  }
  const double d = shape - 1.0 / 3;
  while (true) {
    double z = 0;
    draw_normals(random, {&z, 1});
    const double v = std::pow(1 + z / std::sqrt(9 * d), 3);
    if (v > 0 && std::log(random.uniform()) < z * z / 2 + d * (1 - v + std::log(v))) return d * v;
  }
}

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
