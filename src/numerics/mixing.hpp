// Whether Markov chains agree, and how many independent draws they are worth (Vehtari and others,
// 2021). Everything is computed from ranks, so heavy tails do no harm.
#pragma once

#include <span>
#include <vector>

namespace plateau {

/// All are NaN for a quantity that never varies.
struct Mixing {
  double r_hat;      ///< the worse of that for location and that for spread
  double bulk_size;  ///< the effective number of draws
  double tail_size;  ///< the same for the 5% and 95% quantiles
};

class MixingJudge {
 public:
  /// `length` is even, since each chain is split in two.
  MixingJudge(std::size_t chains, std::size_t length);

  /// `draws` holds one chain after another.
  Mixing operator()(std::span<const double> draws) const;

 private:
  std::vector<double> normal_scores(std::span<const double> draws) const;

  std::size_t half_length_;
  std::vector<double> score_of_rank_;
};

}  // namespace plateau
