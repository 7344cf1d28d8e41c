// One least-squares tree on the labels, pruned by cost and complexity.
#include "learners/grower.hpp"

namespace plateau {
namespace {

constexpr std::array kTreeLeafWeights{20.0, 10.0, 5.0};

/// What a split must gain, in squared labels.
constexpr std::array kSplitCosts{8.0, 4.0, 2.0, 1.2, 0.7, 0.4, 0.2};

/// A node's value leans on its parent's by this many rows.
constexpr double kParentWeight = 2;

Tree prune(const GrownTree& grown, double cost) {
  std::vector<double> best(grown.nodes.size());
  std::vector<char> splits(grown.nodes.size());
  for (std::size_t k = best.size(); k-- > 0;) {
    best[k] = grown.sums[k].slope * grown.sums[k].slope / grown.sums[k].curvature;
    const std::size_t left = grown.nodes[k].left;
    splits[k] = static_cast<char>(left != 0 && best[left] + best[left + 1] - cost > best[k]);
    if (splits[k] != 0) best[k] = best[left] + best[left + 1] - cost;
  }
  Tree tree{{.value = 0.5}};
  std::vector<std::size_t> sources{0};
  for (std::size_t k = 0; k < tree.size(); ++k) {
    const TreeNode& source = grown.nodes[sources[k]];
    const NodeSums& sums = grown.sums[sources[k]];
    const double value = tree[k].value =
        (sums.slope + kParentWeight * tree[k].value) / (sums.curvature + kParentWeight);
    if (splits[sources[k]] == 0) continue;
    tree[k] = {source.feature, static_cast<uint32_t>(tree.size()), source.value};
    tree.insert(tree.end(), 2, {.value = value});
    sources.insert(sources.end(), {source.left, source.left + 1});
  }
  return tree;
}

class TreeLearner final : public Learner {
 public:
  bool follows_labels() const override { return true; }
  bool needs_calibration() const override { return false; }

  Learnt learn(const Lesson& lesson, bool tune, Job& job) override {
    const BinnedFeatures& bins = bins_ ? *bins_ : bins_.emplace(lesson.features, job);
    const auto grow = [&](double leaf_weight, uint32_t left_out) {
      Buffer<GrowthRow> rows;
      for (uint32_t i = 0; i < lesson.size(); ++i) {
        if (lesson.fold[i] != left_out)
          rows.push_back(
              {{lesson.weight[i] * lesson.label[i], lesson.weight[i], lesson.weight[i]}, i});
      }
      RandomStream unused(0, 0);
      return grow_tree(bins, rows, {.leaf_weight = leaf_weight * lesson.abundance()}, unused);
    };
    if (tune) {
      leaf_weights_.assign(kTreeLeafWeights.begin(), kTreeLeafWeights.end());
      costs_.assign(kSplitCosts.begin(), kSplitCosts.end());
    }
    Matrix held_out(lesson.size(), leaf_weights_.size() * costs_.size());
    job.for_each_of(leaf_weights_.size() * kLessonFolds, 16 * lesson.features.values().size(),
                    [&](std::size_t task) {
                      const auto fold = static_cast<uint32_t>(task % kLessonFolds);
                      const GrownTree grown = grow(leaf_weights_[task / kLessonFolds], fold);
                      for (std::size_t k = 0; k < costs_.size(); ++k) {
                        const Tree tree = prune(grown, costs_[k]);
                        for (std::size_t i = 0; i < lesson.size(); ++i) {
                          if (lesson.fold[i] == fold)
                            held_out(i, task / kLessonFolds * costs_.size() + k) =
                                bounded_log_odds(leaf_value(tree, lesson.features, i));
                        }
                      }
                    });
    const std::size_t best = best_of(held_out.columns(), [&](std::size_t k) {
      return lesson.log_likelihood(held_out.column(k));
    });
    leaf_weights_.assign(1, double{leaf_weights_[best / costs_.size()]});
    costs_.assign(1, double{costs_[best % costs_.size()]});
    Tree tree = prune(grow(leaf_weights_[0], kLessonFolds), costs_[0]);
    const auto leaves = static_cast<double>(std::ranges::count_if(tree, &TreeNode::is_leaf));
    return {std::make_shared<TreeSum>(std::vector<Tree>(1, tree), true),
            {held_out.column(best).begin(), held_out.column(best).end()},
            {{"least_leaf", leaf_weights_[0] * lesson.abundance()},
             {"split_cost", costs_[0]},
             {"leaves", leaves}}};
  }

 private:
  std::optional<BinnedFeatures> bins_;
  std::vector<double> leaf_weights_;
  std::vector<double> costs_;
};

}  // namespace

std::unique_ptr<Learner> tree_learner() { return std::make_unique<TreeLearner>(); }

}  // namespace plateau
