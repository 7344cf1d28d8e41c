// Adaptive Gauss-Legendre integration that allocates nothing.
#pragma once

#include <array>
#include <cmath>

namespace plateau {

/// Calls visit(x, weight) at the 8 nodes of the rule on [from, to].
template <class Visit>
void for_each_gauss_node(double from, double to, Visit visit) {
  constexpr std::array kNodes{0.1834346424956498, 0.5255324099163290, 0.7966664774136267,
                              0.9602898564975363};
  constexpr std::array kWeights{0.3626837833783620, 0.3137066458778873, 0.2223810344533745,
                                0.1012285362903763};
  const double half = (to - from) / 2;
  for (std::size_t i = 0; i < kNodes.size(); ++i) {
    visit(from + half * (1 - kNodes[i]), half * kWeights[i]);
    visit(from + half * (1 + kNodes[i]), half * kWeights[i]);
  }
}

template <class Function>
double gauss_integral(double from, double to, const Function& f) {
  double sum = 0;
  for_each_gauss_node(from, to, [&](double x, double weight) { sum += weight * f(x); });
  return sum;
}

/// Halves [from, to] until doing so changes the integral by less than `tolerance`, and calls
/// accept(from, to) on each final piece. `rough` is gauss_integral over the whole.
template <class Function, class Accept>
double refine_integral(double from, double to, double rough, double tolerance, const Function& f,
                       const Accept& accept, int halvings_left = 30) {
  const double middle = from + (to - from) / 2;
  const double left = gauss_integral(from, middle, f);
  const double right = gauss_integral(middle, to, f);
  if (halvings_left > 0 && std::abs(left + right - rough) > tolerance) {
    const double first =
        refine_integral(from, middle, left, tolerance, f, accept, halvings_left - 1);
    return first + refine_integral(middle, to, right, tolerance, f, accept, halvings_left - 1);
  }
  accept(from, to);
  return left + right;
}

}  // namespace plateau
