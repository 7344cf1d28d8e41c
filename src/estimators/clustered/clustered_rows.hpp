// A parametric likelihood, cluster by cluster, with each cluster's two predictors shifted.
#pragma once

#include "estimators/clusters.hpp"
#include "estimators/parametric/fit.hpp"
#include "model/frail_curves.hpp"

namespace plateau {

/// An engine's rows, with those of each cluster side by side and of weight 1.
class ClusteredRows {
 public:
  /// Fails, naming `user`, unless the model is one that effects can be added to.
  ClusteredRows(const Engine& engine, std::string_view user, Job& job);

  const Clusters& clusters() const { return clusters_; }
  Range rows_of(std::size_t cluster) const { return {starts_[cluster], starts_[cluster + 1]}; }
  double copies(std::size_t cluster) const { return copies_[cluster]; }
  const ParametricLikelihood& likelihood() const { return likelihood_; }

  /// The engine's own.
  const DesignMatrix& weighted_design() const { return *weighted_design_; }

  /// The clusters as a factor, for conditional predictions.
  std::shared_ptr<const Input> as_input() const;

 private:
  Buffer<uint32_t> group();

  const DesignMatrix* weighted_design_;
  Clusters clusters_;
  std::vector<double> copies_;
  std::vector<std::size_t> starts_;
  Buffer<uint32_t> order_;
  DesignMatrix design_;
  ParametricOutcomes outcomes_;
  ParametricLikelihood likelihood_;
};

/// A cluster's log-likelihood, with derivatives in the shifts: the latency's first.
struct ShiftedValue {
  double value = 0;
  std::array<double, 2> score{};
  std::array<double, 3> information{};  ///< by pair_index
};

/// One cluster at one set of coefficients, which can be tried under many shifts.
class ClusterProbe {
 public:
  explicit ClusterProbe(const ClusteredRows& all) : all_(&all) {}

  void move_to(std::size_t cluster, std::span<const double> coefficients);
  ShiftedValue evaluate(Shifts shifts);

  /// Calls visit(rows, workspace) on each block, as the last evaluation left it.
  template <class Visit>
  void for_each_workspace(Visit visit) const {
    for_each_block(rows_, [&](Range block) {
      visit(block, spaces_[(block.begin - rows_.begin) / kBlockRows]);
    });
  }

 private:
  const ClusteredRows* all_;
  Range rows_;
  std::vector<RowWorkspace> spaces_;
  std::array<Buffer<double>, 2> unshifted_;
};

}  // namespace plateau
