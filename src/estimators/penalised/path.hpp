// Penalised fits over a grid of both lambdas, each starting from its neighbour.
#pragma once

#include "estimators/penalised/selector.hpp"

namespace plateau {

struct Grid {
  std::array<std::vector<double>, 2> lambdas;  ///< of each part, falling

  /// A path goes no further once it has selected more than this, or has diverged.
  std::size_t most_selected = SIZE_MAX;

  std::size_t size() const { return lambdas[0].size() * lambdas[1].size(); }
  Lambdas operator[](std::size_t point) const {
    return {lambdas[0][point / lambdas[1].size()], lambdas[1][point % lambdas[1].size()]};
  }
};

struct PathPoint {
  double log_likelihood = kMissing;  ///< NaN if the path stopped before it
  bool is_sound = false;
  std::size_t selected = 0;
  std::vector<std::pair<std::size_t, double>> coefficients = {};  ///< those that are not 0

  std::vector<double> all_coefficients(std::size_t count) const;
};

PathPoint record(const Selector& selector, const Selection& found);

/// A point for each of the grid's.
std::vector<PathPoint> follow_path(const Selector& selector, const Grid& grid, Selection start,
                                   Job& job);

/// For each point of a fold's path: what the rows that it left out add to the log-likelihood. That
/// is the likelihood of `all` the rows less the fold's own, so a step baseline has jumps for them.
std::vector<double> held_out_log_likelihoods(const Engine& all, const Grid& grid,
                                             std::span<const PathPoint> fold, Job& job);

}  // namespace plateau
