// Tests whose statistic is chi-squared.
#pragma once

#include <cmath>

#include "numerics/gamma_functions.hpp"
#include "numerics/triangular.hpp"
#include "support/buffer.hpp"

namespace plateau {

struct ChiSquared {
  double statistic = kMissing;
  double df = kMissing;

  double p() const {
    return df > 0 && statistic >= 0 ? chi_squared_p_value(statistic, df) : kMissing;
  }
};

/// x' covariance^- x, with the covariance's rank as its degrees of freedom.
inline ChiSquared quadratic_test(const Matrix& covariance, std::vector<double> x) {
  if (!std::isfinite(dot(covariance.values(), covariance.values()))) return {};
  const Matrix root = cholesky_factor(covariance);
  forward_solve(root, x);
  ChiSquared test{dot(x, x), 0};
  for (std::size_t j = 0; j < x.size(); ++j) test.df += root(j, j) > 0 ? 1 : 0;
  return test;
}

}  // namespace plateau
