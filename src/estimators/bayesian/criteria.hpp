// LPML and WAIC, from running sums of each row's likelihood over the draws.
#pragma once

#include "design/design_matrix.hpp"

namespace plateau {

struct PredictiveCriteria {
  double lpml = 0;  ///< the sum of the logs of the rows' harmonic mean likelihoods
  double waic = 0;
  double waic_parameters = 0;
  double largest_share = 0;  ///< the most that one draw counts in any harmonic mean
};

/// One chain's sums. They are taken about its first draw, so that they stay in range.
class RowTally {
 public:
  void add(std::span<const double> values, const BlockKernels& kernels);

  /// The chains have equally many draws.
  static PredictiveCriteria criteria(std::span<const RowTally> chains,
                                     std::span<const double> weights);

 private:
  struct Sums {
    double origin;
    double logs = 0;
    double squares = 0;
    double ratios = 0;
    double inverses = 0;
    double largest_inverse = 0;
  };

  std::vector<Sums> rows_;
  double count_ = 0;
};

}  // namespace plateau
