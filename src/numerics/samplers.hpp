// Random variates. They are written out, since the standard library's differ between platforms.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "numerics/normal.hpp"
#include "support/random.hpp"

namespace plateau {

/// From 0 to count - 1.
inline std::size_t draw_index(RandomStream& random, std::size_t count) {
  return static_cast<std::size_t>(random.uniform() * static_cast<double>(count));
}

inline double draw_normal(RandomStream& random) { return normal_quantile(random.uniform()); }

/// By Box and Muller's method, which is several times faster.
void draw_normals(RandomStream& random, std::span<double> values);

/// A standard normal, given that it is above `least`.
double draw_normal_above(RandomStream& random, double least);

double draw_normal_between(RandomStream& random, double lower, double upper);

/// With a rate of 1.
double draw_gamma(RandomStream& random, double shape);

/// In time proportional to log(trials).
double draw_binomial(RandomStream& random, double trials, double probability);

template <class Value>
void shuffle(std::span<Value> values, RandomStream& random) {
  for (std::size_t i = values.size(); i > 1; --i)
    std::swap(values[i - 1], values[draw_index(random, i)]);
}

}  // namespace plateau
