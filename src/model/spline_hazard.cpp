#include "model/spline_hazard.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/matrix.hpp"

namespace plateau {
namespace {

constexpr double kNodeSpacing = 0.3872983346207417;  // sqrt(0.15) of a bin

}  // namespace

LocalBasis::LocalBasis(double u, std::size_t count) {
  const double position =
      (u > 1 ? hazard_node(kHazardNodes - 1) : u) * static_cast<double>(count - 3);
  first = std::min(count - 4, static_cast<std::size_t>(position));
  const double x = position - static_cast<double>(first);
  const double y = 1 - x;
  values = {y * y * y / 6, 2.0 / 3 - x * x * (1 - x / 2), 2.0 / 3 - y * y * (1 - y / 2),
            x * x * x / 6};
}

double LocalBasis::combine(std::span<const double> coefficients) const {
  return dot(values, coefficients.subspan(first));
}

void LocalBasis::add_to(std::span<double> sums, double factor) const {
  add_scaled(sums.subspan(first), factor, values);
}

double hazard_node(std::size_t node) {
  const std::size_t bin = node / kNodesPerBin;
  return (static_cast<double>(bin) + 0.5 +
          kNodeSpacing * (static_cast<double>(node % kNodesPerBin) - 1)) /
         kHazardBins;
}

// Each weight integrates a Lagrange polynomial in s, which runs from -1/2 to 1/2 over the bin.
BinPlace::BinPlace(double time) {
  const double position = std::cbrt(std::min(time, 1.0)) * kHazardBins;
  bin = std::min(kHazardBins - 1, static_cast<std::size_t>(position));
  const double width = position - static_cast<double>(bin);
  const double of_s = width * (width - 1) / 2 / kNodeSpacing;
  const double of_square =
      width * (0.25 + width * (width / 3 - 0.5)) / (kNodeSpacing * kNodeSpacing);
  weights = {(of_square - of_s) / 2, width - of_square, (of_square + of_s) / 2};
  for (double& weight : weights) weight /= kHazardBins;
  weights.back() += std::max(0.0, time - 1) / time_slope(hazard_node(kHazardNodes - 1));
}

void HazardGrid::integrate() {
  double total = 0;
  for (std::size_t bin = 0; bin < kHazardBins; ++bin) {
    totals[bin] = total;
    const double* own = &hazards[kNodesPerBin * bin];
    total += node_weight(0) * (own[0] + own[2]) + node_weight(1) * own[1];
  }
}

std::array<double, kHazardNodes> NodeSlopes::by_log_hazard(const HazardGrid& grid) const {
  std::array<double, kHazardNodes> slopes;
  double later = 0;
  for (std::size_t bin = kHazardBins; bin-- > 0; later += by_total_[bin]) {
    for (std::size_t m = 0, node = kNodesPerBin * bin; m < kNodesPerBin; ++m, ++node)
      slopes[node] = (by_node_[node] + later * node_weight(m)) * grid.hazards[node];
  }
  return slopes;
}

}  // namespace plateau
