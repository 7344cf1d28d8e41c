// Regression trees, and a sum of them.
#pragma once

#include "learners/learner.hpp"

namespace plateau {

struct TreeNode {
  uint32_t feature = 0;
  uint32_t left = 0;  ///< 0 in a leaf. The right child comes next.
  double value = 0;   ///< a leaf's score; otherwise the most that goes left

  bool is_leaf() const { return left == 0; }
};

/// The root is first, and children come after their parents.
using Tree = std::vector<TreeNode>;

/// `feature_of` gives one row's features by position.
template <class FeatureOf>
double leaf_value(const Tree& tree, FeatureOf feature_of) {
  const TreeNode* node = tree.data();
  while (!node->is_leaf())
    node = &tree[node->left + (feature_of(node->feature) > node->value ? 1U : 0U)];
  return node->value;
}

inline double leaf_value(const Tree& tree, const Matrix& features, std::size_t row) {
  return leaf_value(tree, [&](std::size_t j) { return features(row, j); });
}

/// Adds each row's leaf value to its sum. The tree has no more than `depth` levels of splits.
void add_leaf_values(const Tree& tree, std::size_t depth, const Matrix& features,
                     std::span<double> sums);

/// A probability's log odds, kept well short of certainty.
inline double bounded_log_odds(double probability) {
  const double kept = std::clamp(probability, 0.002, 0.998);
  return std::log(kept / (1 - kept));
}

class TreeSum final : public LearntFunction {
 public:
  /// With `of_probabilities`, the score is the log odds of the leaves' mean.
  TreeSum(std::vector<Tree> trees, bool of_probabilities)
      : trees_(std::move(trees)), of_probabilities_(of_probabilities) {}
  static std::shared_ptr<const LearntFunction> load(const Document& saved,
                                                    std::size_t feature_count);

  const std::vector<Tree>& trees() const { return trees_; }
  double operator()(std::span<const double> features) const override;
  Document save() const override;

 private:
  std::vector<Tree> trees_;
  bool of_probabilities_;
};

}  // namespace plateau
