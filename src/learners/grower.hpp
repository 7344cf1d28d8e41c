// The one tree grower. It splits on histograms of binned features, to raise sum G^2 / (H + ridge).
#pragma once

#include "learners/trees.hpp"
#include "support/random.hpp"

namespace plateau {

/// Each feature, cut at quantiles.
class BinnedFeatures {
 public:
  BinnedFeatures(const Matrix& features, Job& job);

  std::size_t count() const { return cuts_.size(); }
  const std::vector<double>& cuts(std::size_t feature) const { return cuts_[feature]; }

  /// By row: how many cuts lie below it.
  const uint8_t* bins(std::size_t feature) const { return bins_[feature].data(); }

 private:
  std::vector<std::vector<double>> cuts_;
  std::vector<Buffer<uint8_t>> bins_;
};

/// With a slope of weight times label, and a curvature of weight, the tree is least squares'.
struct NodeSums {
  double slope = 0;
  double curvature = 0;
  double weight = 0;

  NodeSums operator+(const NodeSums& other) const {
    return {slope + other.slope, curvature + other.curvature, weight + other.weight};
  }
  NodeSums operator-(const NodeSums& other) const {
    return {slope - other.slope, curvature - other.curvature, weight - other.weight};
  }
};

struct GrowthRow {
  NodeSums sums;
  uint32_t row;
};

struct GrowthLimits {
  std::size_t depth = 40;
  double leaf_weight = 1;
  std::size_t features_per_split = SIZE_MAX;
  double ridge = 0;
};

/// Its leaves have no values yet.
struct GrownTree {
  Tree nodes;
  std::vector<NodeSums> sums;
};

struct RowSplit {
  Buffer<uint32_t> drawn;
  Buffer<uint32_t> rest;
};

/// Draws each of `count` rows with this chance, to the nearest 256th.
RowSplit split_rows(std::size_t count, double share, RandomStream& random);

/// Reorders `rows`.
GrownTree grow_tree(const BinnedFeatures& features, std::span<GrowthRow> rows,
                    const GrowthLimits& limits, RandomStream& random);

}  // namespace plateau
