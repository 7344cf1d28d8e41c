// Efron's rule for ties, as a likelihood.
//
// A jump h is split into n parts h(j), one for each tied event, and those events are exposed to
// only the share 1 - j/n of part j. The best split turns Breslow's term d log h into
//   phi(h, E) = max of sum (d/n) log(n h(j)) + E sum (j/n) h(j),
// where E sums the tied events' hazard ratios. Its maximum is the fixed point of EM with Efron's
// partial likelihood and baseline, and without cure it is that partial likelihood's.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace plateau {

/// phi, and its derivatives.
struct TiedJump {
  double value = 0;
  double by_jump = 0;
  double by_ratios = 0;
  double jump_jump = 0;
  double jump_ratios = 0;
  double ratios_ratios = 0;
};

inline TiedJump efron_jump(double events, std::size_t parts, double jump, double ratios) {
  if (parts == 1) return {events * std::log(jump), events / jump, 0, -events / (jump * jump)};
  const auto n = static_cast<double>(parts);
  const double each = events / n;
  // h(j) = each / (gap + E (n - 1 - j) / n). From this lower bound on the gap, Newton's method on
  // the reciprocal of their sum rises steadily to the value that makes them add up to h.
  double gap = std::max(each / jump, events / jump - ratios * (n - 1) / (2 * n));
  const auto part = [&](std::size_t j) {
    return each / (gap + ratios * static_cast<double>(parts - 1 - j) / n);
  };
  for (int round = 0; round < 50; ++round) {
    double sum = 0;
    double squares = 0;
    for (std::size_t j = 0; j < parts; ++j) {
      const double size = part(j);
      sum += size;
      squares += size * size;
    }
    const double change = (sum - jump) * sum * each / (jump * squares);
    gap += change;
    if (!(std::abs(change) > 1e-8 * gap)) break;
  }
  TiedJump result{.by_jump = gap + ratios * (n - 1) / n};
  std::array<double, 3> moments{};  // of j/n, weighted by h(j)^2 / each
  for (std::size_t j = 0; j < parts; ++j) {
    const double size = part(j);
    const double share = static_cast<double>(j) / n;
    result.value += each * std::log(n * size) + ratios * share * size;
    result.by_ratios += share * size;
    const double weight = size * size / each;
    moments = {moments[0] + weight, moments[1] + weight * share,
               moments[2] + weight * share * share};
  }
  result.jump_jump = -1 / moments[0];
  result.jump_ratios = moments[1] / moments[0];
  result.ratios_ratios = moments[2] - moments[1] * result.jump_ratios;
  return result;
}

}  // namespace plateau
