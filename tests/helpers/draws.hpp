// Random numbers that are the same on every platform.
#pragma once

#include <cmath>
#include <numbers>
#include <random>

namespace testing {

class Draws {
 public:
  explicit Draws(uint64_t seed) : engine_(seed) {}

  double uniform() { return (static_cast<double>(engine_() >> 11U) + 0.5) * 0x1p-53; }
  double exponential() { return -std::log(uniform()); }
  double normal() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::mt19937_64 engine_;
};

inline double logistic(double x) { return 1 / (1 + std::exp(-x)); }

}  // namespace testing
