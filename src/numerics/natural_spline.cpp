#include "numerics/natural_spline.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/matrix.hpp"

namespace plateau {
namespace {

constexpr std::size_t kOrder = 4;
using Cubic = std::array<double, kOrder>;

/// Every cubic B-spline on one knot interval, as a polynomial in the distance from its left end.
/// This is the Cox-de Boor recursion with polynomials in place of values.
std::vector<Cubic> b_splines_on(std::span<const double> knots, std::size_t interval) {
  std::vector<double> t(knots.size() + 2 * (kOrder - 1), knots.back());
  std::ranges::copy(knots, std::fill_n(t.begin(), kOrder - 1, knots.front()));
  const double origin = knots[interval];

  std::vector<Cubic> splines(t.size() - 1);
  splines[interval + kOrder - 1] = {1, 0, 0, 0};
  // target += source * (x - zero_at) / (one_at - zero_at)
  const auto add_ramp = [origin](Cubic& target, const Cubic& source, double zero_at,
                                 double one_at) {
    if (zero_at == one_at) return;
    for (std::size_t power = 0; power < kOrder; ++power) {
      const double raised = power == 0 ? 0 : source[power - 1];
      target[power] += (raised + (origin - zero_at) * source[power]) / (one_at - zero_at);
    }
  };
  for (std::size_t degree = 1; degree < kOrder; ++degree) {
    for (std::size_t i = 0; i + 1 < splines.size(); ++i) {
      Cubic next{};
      add_ramp(next, splines[i], t[i], t[i + degree]);
      add_ramp(next, splines[i + 1], t[i + degree + 1], t[i + 1]);
      splines[i] = next;
    }
    splines.pop_back();
  }
  splines.erase(splines.begin());  // the one that is not 0 at the first knot stands for a constant
  return splines;
}

/// Turns `x` into the Householder vector that zeroes it below position `pivot`.
void make_reflector(std::vector<double>& x, std::size_t pivot) {
  std::fill_n(x.begin(), pivot, 0.0);
  x[pivot] += std::copysign(std::sqrt(dot(x, x)), x[pivot] == 0 ? 1 : x[pivot]);
}

void reflect(std::vector<double>& x, const std::vector<double>& reflector) {
  add_scaled(x, -2 * dot(x, reflector) / dot(reflector, reflector), reflector);
}

}  // namespace

std::vector<PiecewiseCubic> natural_spline_basis(std::span<const double> knots) {
  std::vector<std::vector<Cubic>> splines;
  for (std::size_t i = 0; i + 1 < knots.size(); ++i) splines.push_back(b_splines_on(knots, i));
  const double last_width = knots.back() - knots[knots.size() - 2];

  // The basis spans the combinations whose second derivative is 0 at both boundaries: all but the
  // first two columns of Q in the QR factorisation of those two constraints.
  std::vector<double> left;
  std::vector<double> right;
  for (const Cubic& c : splines.front()) left.push_back(2 * c[2]);
  for (const Cubic& c : splines.back()) right.push_back(2 * c[2] + 6 * c[3] * last_width);
  make_reflector(left, 0);
  reflect(right, left);
  make_reflector(right, 1);

  std::vector<PiecewiseCubic> basis;
  for (std::size_t column = 2; column < left.size(); ++column) {
    std::vector<double> weights(left.size());
    weights[column] = 1;
    reflect(weights, right);
    reflect(weights, left);

    std::vector<Cubic> pieces(knots.size() + 1);
    for (std::size_t i = 0; i < splines.size(); ++i) {
      for (std::size_t j = 0; j < weights.size(); ++j) {
        add_scaled(pieces[i + 1], weights[j], splines[i][j]);
      }
    }
    const Cubic c = pieces[splines.size()];
    const double d = last_width;
    pieces.front() = {pieces[1][0], pieces[1][1], 0, 0};
    pieces.back() = {c[0] + d * (c[1] + d * (c[2] + d * c[3])),
                     c[1] + d * (2 * c[2] + 3 * d * c[3]), 0, 0};
    basis.push_back({{knots.begin(), knots.end()}, std::move(pieces)});
  }
  return basis;
}

}  // namespace plateau
