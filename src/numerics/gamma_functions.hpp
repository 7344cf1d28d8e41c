// The gamma function and the incomplete gamma and beta functions, on the log scale and with
// derivatives in every argument.
#pragma once

#include <array>
#include <cstddef>

namespace plateau {

/// Value, first and second derivative.
using Derivatives = std::array<double, 3>;

/// log Gamma(x) less Stirling's (x - 1/2) log x - x + log sqrt(2 pi).
Derivatives stirling_remainder(double x);

/// A tail probability of a distribution on the real line, and the density over that tail.
/// Both are logs, laid out as a value, a gradient and a packed Hessian.
template <std::size_t Arguments>
struct LogTail {
  using Packed = std::array<double, 1 + Arguments + Arguments*(Arguments + 1) / 2>;
  Packed probability;
  Packed hazard;
};

/// For u = log x, where x is Gamma(shape). The arguments are (shape, u).
LogTail<2> log_gamma_tail(double shape, double u, bool upper);

/// The upper tail of u = logit x, where x is Beta(a, b). The arguments are (a, b, u).
LogTail<3> log_beta_upper_tail(double a, double b, double u);

/// P(chi-squared > statistic). With no degrees of freedom that is 0 for any statistic above 0.
double chi_squared_p_value(double statistic, double degrees_of_freedom);

}  // namespace plateau
