// Gauss-Hermite rules for the mean of a function of a standard normal variable.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

namespace plateau {

struct NormalNode {
  double at;
  double weight;
};

/// The nodes are the roots of the Hermite polynomial, which a fine scan brackets.
inline std::vector<NormalNode> hermite_rule(int count) {
  // The orthonormal polynomials of degree count, and one less.
  const auto polynomials = [count](double x) {
    std::pair<double, double> values{1, 0};
    for (int k = 1; k <= count; ++k)
      values = {(x * values.first - std::sqrt(k - 1) * values.second) / std::sqrt(k), values.first};
    return values;
  };
  constexpr double kScan = 0.13;
  std::vector<NormalNode> nodes;
  for (int k = 0; std::ssize(nodes) < count; ++k) {
    double x = kScan * k - 2 * std::sqrt(count) - 0.01;
    if ((polynomials(x).first < 0) == (polynomials(x + kScan).first < 0)) continue;
    x += kScan / 2;
    for (int step = 0; step < 8; ++step)
      x -= polynomials(x).first / (std::sqrt(count) * polynomials(x).second);
    nodes.push_back({x, 1 / (count * std::pow(polynomials(x).second, 2))});
  }
  return nodes;
}

}  // namespace plateau
