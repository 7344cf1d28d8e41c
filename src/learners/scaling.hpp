// Puts a feature on a common scale, so that neither its units nor its outliers matter.
#pragma once

#include <cmath>
#include <span>

namespace plateau {

/// A learner sees no more features than this, so that one row's fit on the stack.
inline constexpr std::size_t kMaxFeatures = 4'096;

struct Scaling {
  /// Beyond this many deviations from the centre, distance counts by its log.
  static constexpr double kPlainReach = 4;

  double centre = 0;
  double deviation = 1;  ///< infinite for a constant, which then becomes 0

  /// The mean and deviation of the values once the outer 1% on each side are pulled in.
  static Scaling of(std::span<const double> values, std::span<const double> weights);

  double operator()(double value) const {
    const double z = (value - centre) / deviation;
    return std::abs(z) <= kPlainReach
               ? z
               : std::copysign(kPlainReach + std::log1p(std::abs(z) - kPlainReach), z);
  }

  double undo(double z) const {
    return centre + deviation * (std::abs(z) <= kPlainReach
                                     ? z
                                     : std::copysign(
                                           kPlainReach + std::expm1(std::abs(z) - kPlainReach), z));
  }
};

}  // namespace plateau
