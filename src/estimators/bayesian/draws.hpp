// Draws from a posterior, and their summaries.
#pragma once

#include "numerics/matrix.hpp"

namespace plateau {

/// A column for each draw, chain after chain.
using Draws = Matrix;

/// One quantity, in every draw.
std::vector<double> row_of(const Draws& draws, std::size_t row);

std::vector<double> mean_draw(const Draws& draws, std::span<const std::size_t> chosen);

/// At most `most` positions out of `count`.
std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most);

struct Credible {
  double mean = 0;
  double deviation = 0;
  double lower = 0;  ///< of the interval with equal tails
  double upper = 0;
  double p = 0;  ///< twice the chance of the less likely sign

  Credible() = default;
  Credible(std::vector<double> values, double level);
};

}  // namespace plateau
