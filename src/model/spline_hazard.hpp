// A hazard whose log is a cubic B-spline, with knots equally spaced in u, the cube root of time. So
// they crowd where hazards change fastest. Time is a share of the last knot, after which the hazard
// stays level.
//
// It is integrated over equal bins of u, in each of which the integrand is taken to be the parabola
// through its values at three Gauss nodes. The integral to any time is linear in those values.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace plateau {

/// The four basis functions that are not 0 at a time.
struct LocalBasis {
  std::size_t first;
  std::array<double, 4> values;

  /// `count` is the number of basis functions in all.
  LocalBasis(double u, std::size_t count);

  double combine(std::span<const double> coefficients) const;
  void add_to(std::span<double> sums, double factor) const;
};

inline constexpr std::size_t kHazardBins = 80;
inline constexpr std::size_t kNodesPerBin = 3;
inline constexpr std::size_t kHazardNodes = kHazardBins * kNodesPerBin;

/// A node's u.
double hazard_node(std::size_t node);

/// The derivative of time in u.
inline double time_slope(double u) { return 3 * u * u; }

/// A time's bin, and the weights of that bin's nodes in the integral from its start to the time.
struct BinPlace {
  std::size_t bin = 0;
  std::array<double, kNodesPerBin> weights{};

  explicit BinPlace(double time);
};

/// The hazard times time_slope at the nodes, and its integral up to each bin.
struct HazardGrid {
  std::array<double, kHazardNodes> hazards;
  std::array<double, kHazardBins> totals;

  /// Sets `totals` from `hazards`.
  void integrate();

  double cumulative(const BinPlace& place) const {
    const double* own = &hazards[kNodesPerBin * place.bin];
    return totals[place.bin] + place.weights[0] * own[0] + place.weights[1] * own[1] +
           place.weights[2] * own[2];
  }
};

/// The derivatives, in the hazards at the nodes, of a weighted sum of cumulative hazards.
class NodeSlopes {
 public:
  void add(const BinPlace& place, double weight) {
    by_total_[place.bin] += weight;
    for (std::size_t m = 0; m < kNodesPerBin; ++m)
      by_node_[kNodesPerBin * place.bin + m] += weight * place.weights[m];
  }

  /// The same in the log hazards.
  std::array<double, kHazardNodes> by_log_hazard(const HazardGrid& grid) const;

 private:
  std::array<double, kHazardNodes> by_node_{};
  std::array<double, kHazardBins> by_total_{};
};

/// The weight of a node in the integral over its whole bin.
constexpr double node_weight(std::size_t node) {
  return (node % kNodesPerBin == 1 ? 8.0 : 5.0) / (18 * kHazardBins);
}

}  // namespace plateau
