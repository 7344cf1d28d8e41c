#include "numerics/gamma_functions.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/jet_functions.hpp"

namespace plateau {
namespace {

constexpr int kMostTerms = 20'000;
constexpr double kNegligible = 1e-16;

template <std::size_t N>
using J = Jet<double, N>;

template <std::size_t N>
J<N> log_gamma(const J<N>& argument) {
  const double x = argument.value;
  const Derivatives rest = stirling_remainder(x);
  const double log_x = std::log(x);
  return chain(argument, {(x - 0.5) * log_x - x + kLogRootTwoPi + rest[0],
                          log_x - 0.5 / x + rest[1], (1 + 0.5 / x) / x + rest[2]});
}

template <std::size_t N>
double magnitude(const J<N>& x) {
  double sum = std::abs(x.value);
  for (const double entry : x.gradient) sum += std::abs(entry);
  for (const double entry : x.hessian) sum += std::abs(entry);
  return sum;
}

/// 1 / (first + a(1) / (b(1) + a(2) / (b(2) + ...))) by Steed's method, which adds up the
/// differences between convergents. `terms(k)` gives a(k) and b(k).
template <std::size_t N, class Terms>
J<N> continued_fraction(const J<N>& first, Terms terms) {
  J<N> ratio = reciprocal(first);
  J<N> change = ratio;
  J<N> sum = ratio;
  for (int k = 1; k < kMostTerms && magnitude(change) > kNegligible * magnitude(sum); ++k) {
    const auto [a, b] = terms(k);
    const J<N> carried = a * ratio;
    ratio = reciprocal(b + carried);
    change = -(carried * ratio * change);
    sum = sum + change;
  }
  return sum;
}

/// Extends a jet in the shapes by the last argument, u, given its derivatives in u.
template <std::size_t N>
J<N + 1> with_argument(const J<N>& x, double slope, const std::array<double, N>& mixed,
                       double bend) {
  return J<N + 1>::from(
      x.value, [&](std::size_t i) { return i < N ? x.gradient[i] : slope; },
      [&](std::size_t i, std::size_t j, std::size_t k) {
        if (i < N) return x.hessian[k];
        return j < N ? mixed[j] : bend;
      });
}

template <std::size_t N>
typename LogTail<N>::Packed packed(const J<N>& x) {
  typename LogTail<N>::Packed result{x.value};
  std::ranges::copy(x.hessian, std::ranges::copy(x.gradient, result.begin() + 1).out);
  return result;
}

/// `log_ratio` is log(tail / density) for the tail whose expansion converges, as a jet in the
/// shapes. The derivatives in u follow from the density, which is the tail's slope.
template <std::size_t N>
LogTail<N + 1> finish_tail(const J<N + 1>& log_density, const J<N>& log_ratio, bool found_upper,
                           bool want_upper) {
  const J<N> density_in_shapes = J<N>::from(
      log_density.value, [&](std::size_t i) { return log_density.gradient[i]; },
      [&](std::size_t, std::size_t, std::size_t k) { return log_density.hessian[k]; });
  const double slope = (found_upper ? -1 : 1) * std::exp(-log_ratio.value);
  std::array<double, N> mixed{};
  for (std::size_t i = 0; i < N; ++i) mixed[i] = -slope * log_ratio.gradient[i];
  J<N + 1> tail = with_argument(density_in_shapes + log_ratio, slope, mixed,
                                slope * (log_density.gradient[N] - slope));
  if (found_upper != want_upper) tail = log_one_minus_exp(tail);
  J<N + 1> hazard = log_density - tail;
  if (found_upper == want_upper)
    hazard.value = -log_ratio.value;  // far out, the difference cancels
  return {packed(tail), packed(hazard)};
}

}  // namespace

Derivatives stirling_remainder(double x) {
  // The series needs a large argument; Gamma(x + 1) = x Gamma(x) bridges the gap.
  double y = x;
  double product = 1;
  double inverses = 0;
  double squares = 0;
  for (; y < 12; y += 1) {
    product *= y;
    inverses += 1 / y;
    squares += 1 / (y * y);
  }
  constexpr std::array kSeries{1.0 / 12,    -1.0 / 360, 1.0 / 1260,
                               -1.0 / 1680, 1.0 / 1188, -691.0 / 360360};
  const double inverse = 1 / y;
  Derivatives result{};
  double power = inverse;
  double exponent = 1;
  for (const double coefficient : kSeries) {
    const double term = coefficient * power;
    result[0] += term;
    result[1] -= exponent * term * inverse;
    result[2] += exponent * (exponent + 1) * term * inverse * inverse;
    power *= inverse * inverse;
    exponent += 2;
  }
  if (y == x) return result;
  const double log_x = std::log(x);
  const double log_y = std::log(y);
  result[0] += (y - 0.5) * log_y - (x - 0.5) * log_x - (y - x) - std::log(product);
  result[1] += log_y - log_x - 0.5 / y + 0.5 / x - inverses;
  result[2] += (1 + 0.5 / y) / y - (1 + 0.5 / x) / x + squares;
  return result;
}

LogTail<2> log_gamma_tail(double shape, double u, bool upper) {
  const J<2> shape_and_u = J<2>::variable(0, shape);
  const J<2> log_x = J<2>::variable(1, std::min(u, 250.0));
  const J<2> x_jet = exp(log_x);
  const J<2> log_density = shape_and_u * log_x - x_jet - log_gamma(shape_and_u);
  const double x = x_jet.value;

  const J<1> a = J<1>::variable(0, shape);
  if (x > shape + 2) {
    const J<1> ratio = continued_fraction(
        (x + 1) - a, [&](double k) { return std::pair((a - k) * k, (x + 1 + 2 * k) - a); });
    return finish_tail(log_density, log(ratio), true, upper);
  }
  // The lower tail over the density is the sum over k of x^k / (a (a + 1) ... (a + k)).
  J<1> sum = J<1>::constant(0);
  double term = 1;
  double inverses = 0;
  double squares = 0;
  for (int k = 0; k < kMostTerms && term > kNegligible * sum.value; ++k) {
    const double inverse = 1 / (shape + k);
    term *= inverse * (k == 0 ? 1 : x);
    inverses += inverse;
    squares += inverse * inverse;
    sum = sum + J<1>::of(0, {term, -term * inverses, term * (inverses * inverses + squares)});
  }
  return finish_tail(log_density, log(sum), false, upper);
}

LogTail<3> log_beta_upper_tail(double a, double b, double u) {
  const LogTails<double> logs = logistic_tails(u);
  const J<3> first = J<3>::variable(0, a);
  const J<3> second = J<3>::variable(1, b);
  const J<3> log_density = first * J<3>::of(2, logs.lower) + second * J<3>::of(2, logs.upper) +
                           log_gamma(first + second) - log_gamma(first) - log_gamma(second);

  // The fraction converges below the mean; above it, the two shapes and tails change places.
  const bool mirror = u > std::log((a + 1) / (b + 1));
  const J<2> p = mirror ? J<2>::variable(1, b) : J<2>::variable(0, a);
  const J<2> q = mirror ? J<2>::variable(0, a) : J<2>::variable(1, b);
  const double x = std::exp(mirror ? logs.upper.value : logs.lower.value);
  const J<2> ratio = continued_fraction(p, [&](int k) {
    const double m = std::floor(k / 2.0);
    const J<2> numerator = k % 2 == 1 ? -((p + m) * (p + q + m)) : (q - m) * m;
    return std::pair(numerator * x, p + k);
  });
  return finish_tail(log_density, log(ratio), mirror, true);
}

double chi_squared_p_value(double statistic, double degrees_of_freedom) {
  if (statistic <= 0) return 1;
  if (degrees_of_freedom == 0) return 0;
  return std::exp(
      log_gamma_tail(degrees_of_freedom / 2, std::log(statistic / 2), true).probability[0]);
}

}  // namespace plateau
