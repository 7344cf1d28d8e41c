// The bivariate conditional autoregressive prior on the regions' effects.
//
// Two independent fields z, each of precision D - alpha W, are mixed into the effects by the root
// of their covariance. The level of a field belongs to the intercept, so its mean over the regions
// that have neighbours, weighted by their number, is taken out.
#pragma once

#include "numerics/graph_determinant.hpp"

namespace plateau {

/// Its coordinates are four for the two deviations, the correlation and alpha, and then two for
/// each region. Those are the fields over the spread that prior and data together would leave them,
/// so that the sampler meets no funnel whether regions have few patients or many.
class CarFields {
 public:
  static constexpr std::size_t kHyperCount = 4;

  /// `information` is roughly what each region's rows say of its two effects. The first field makes
  /// the first effect alone, so that should be the one of which they say more.
  CarFields(Edges borders, std::vector<std::array<double, 2>> information, Job& job);

  /// All that follows from one set of coordinates.
  struct State {
    std::span<const double> point;
    double first_sd;
    double second_sd;
    double correlation;
    double apart;  ///< sqrt(1 - correlation^2)
    double alpha;
    std::vector<double> spreads = {};  ///< this and the rest: the first's, then the second's
    std::vector<double> fields = {};
    std::vector<double> effects = {};
  };
  State state_at(std::span<const double> point) const;

  /// `gradient` arrives with the likelihood's slopes in the effects, after the first four. It
  /// leaves with those of the likelihood and this prior in the coordinates.
  double log_density(const State& state, std::span<double> gradient) const;

 private:
  std::size_t size() const { return degrees_.size(); }
  double level_of(std::span<const double> field) const;
  double data_share(const State& state, std::size_t entry) const;
  double log_field(std::span<const double> field, double alpha, std::span<double> slopes,
                   double& by_alpha) const;
  double log_volume(const State& state, std::span<double> gradient) const;

  Edges borders_;
  std::vector<std::array<double, 2>> information_;
  std::vector<double> neighbours_;
  std::vector<double> degrees_;  ///< the same, but 1 for an island
  double border_ends_;
  GraphDeterminant determinant_;
};

}  // namespace plateau
