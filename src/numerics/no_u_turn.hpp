// The No-U-Turn sampler (Hoffman and Gelman, 2014), drawing from each path as Betancourt (2017)
// does. During warm-up it learns its step size and the shape of the density.
#pragma once

#include <functional>
#include <optional>

#include "numerics/matrix.hpp"
#include "support/random.hpp"

namespace plateau {

/// Returns the log density and sets its gradient. Outside the support it returns NaN.
using LogDensity = std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// A guess at a density's covariance: in full for the leading coordinates, and diagonal after them.
struct DensityShape {
  Matrix root;  ///< lower triangular
  std::vector<double> deviations = {};

  /// target += factor root source.
  void add_spread(std::span<double> target, double factor, std::span<const double> source) const;
  /// Replaces a gradient with root' gradient.
  void whiten(std::span<double> gradient) const;
};

/// A point near the bulk of a density, and its shape there.
struct Launch {
  std::vector<double> point;
  DensityShape shape;
};

struct StepTally {
  double gradients = 0;
  double divergences = 0;  ///< paths that ended because the integrator broke down
};

class NoUTurn {
 public:
  /// Starts further from the launch point than the density's own draws would be, so that chains
  /// which agree have had to find one another.
  NoUTurn(LogDensity density, const Launch& launch, RandomStream& random);

  /// The next `count` steps tune the sampler towards this mean acceptance rate, and are no draws.
  void warm_up(std::size_t count, double acceptance);

  /// Call this if the density has changed since the last step.
  void refresh() { evaluate(current_); }

  StepTally step(RandomStream& random);
  std::span<const double> point() const { return current_.point; }

 private:
  struct Site {
    std::vector<double> point;
    std::vector<double> gradient;  ///< whitened
    double log_density = 0;
  };
  struct Tip {
    Site site;
    std::vector<double> momentum;
  };
  /// A run of leapfrog steps. It grows at its last end.
  struct Path {
    std::vector<double> first_momentum;
    std::vector<double> last_momentum;
    std::vector<double> momentum_sum;
    Site chosen;
    double log_weight = 0;
  };
  /// What the paths of one step share.
  struct Flight {
    RandomStream* random;
    double first_energy;
    double stride = 0;  ///< below 0 when going back in time
    double acceptance_sum = 0;
    StepTally tally = {};
  };

  void evaluate(Site& site) const;
  std::optional<Path> leap(Tip& tip, Flight& flight) const;
  std::optional<Path> grow(Tip& tip, int depth, Flight& flight) const;
  static bool join(Path& path, Path more, double chance_of_more, RandomStream& random);

  void tune_step_size(double acceptance);
  void learn_shape();

  LogDensity density_;
  DensityShape shape_;
  Site current_;
  double step_size_;

  /// Nesterov's dual averaging of the log step size.
  struct Averaging {
    double anchor = 0;
    double count = 0;
    double mean_shortfall = 0;
    double mean_log_size = 0;
  } averaging_;
  double acceptance_ = 0;
  std::size_t warm_up_length_ = 0;
  std::size_t warmed_ = 0;
  std::vector<std::vector<double>> window_;  ///< the points since the shape last changed
};

}  // namespace plateau
