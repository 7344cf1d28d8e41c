// Gehan's loss: the sum over events i and rows j of w(i) w(j) max(0, e(j) - e(i)).
//
// Its corner is rounded into a parabola over |e(j) - e(i)| < width. Newton's method can then find
// the minimum, and sums over a sliding window give its derivatives without visiting the pairs.
#pragma once

#include "estimators/accelerated/residuals.hpp"

namespace plateau {

class GehanLoss {
 public:
  /// `weights` are by row of the design, and both must outlive this.
  GehanLoss(const AftRows& rows, std::span<const double> weights)
      : rows_(&rows), weights_(weights) {}

  /// The width falls from `width`, which should cover the distance to go, to `final_width`.
  std::vector<double> minimise(std::vector<double> slopes, double width, double final_width) const;

 private:
  /// The gradient is that of minus the loss.
  NewtonSystem differentiate(std::span<const double> slopes, double width,
                             bool with_information) const;
  double search_line(std::span<const double> slopes, std::span<const double> step,
                     double first_slope, double width) const;

  const AftRows* rows_;
  std::span<const double> weights_;
};

}  // namespace plateau
