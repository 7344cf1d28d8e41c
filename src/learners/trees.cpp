#include "learners/trees.hpp"

namespace plateau {

// Every row takes `depth` steps, with a leaf leading to itself, so there is no branch to
// mispredict.
void add_leaf_values(const Tree& tree, std::size_t depth, const Matrix& features,
                     std::span<double> sums) {
  Tree looped = tree;
  for (uint32_t k = 0; k < tree.size(); ++k) {
    if (tree[k].is_leaf()) looped[k] = {0, k, kInfinity};
  }
  for_each_block({0, sums.size()}, [&](Range rows) {
    std::array<uint32_t, kBlockRows> places{};
    for (std::size_t level = 0; level < depth; ++level) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const TreeNode& node = looped[places[i]];
        places[i] = node.left + (features(rows.begin + i, node.feature) > node.value ? 1U : 0U);
      }
    }
    for (std::size_t i = 0; i < rows.size(); ++i) sums[rows.begin + i] += tree[places[i]].value;
  });
}

double TreeSum::operator()(std::span<const double> features) const {
  double sum = 0;
  for (const Tree& tree : trees_)
    sum += leaf_value(tree, [&](std::size_t j) { return features[j]; });
  return of_probabilities_ ? bounded_log_odds(sum / static_cast<double>(trees_.size())) : sum;
}

Document TreeSum::save() const {
  std::vector<double> sizes;
  std::vector<double> nodes;
  for (const Tree& tree : trees_) {
    sizes.push_back(static_cast<double>(tree.size()));
    for (const auto& [feature, left, value] : tree)
      nodes.insert(nodes.end(), {static_cast<double>(feature), static_cast<double>(left), value});
  }
  return Document::Fields{{"kind", std::string("trees")},
                          {"of_probabilities", of_probabilities_ ? 1.0 : 0.0},
                          {"sizes", Document::of_numbers(sizes)},
                          {"nodes", Document::of_numbers(nodes)}};
}

std::shared_ptr<const LearntFunction> TreeSum::load(const Document& saved,
                                                    std::size_t feature_count) {
  const std::vector<double> all = saved["nodes"].numbers();
  std::span<const double> rest = all;
  std::vector<Tree> trees;
  for (const double size : saved["sizes"].numbers()) {
    Tree& tree = trees.emplace_back(saved_index(size - 1, rest.size() / 3) + 1);
    for (std::size_t k = 0; k < tree.size(); ++k, rest = rest.subspan(3)) {
      tree[k] = {
          static_cast<uint32_t>(saved_index(rest[0], feature_count)),
          static_cast<uint32_t>(saved_index(rest[1], std::max<std::size_t>(tree.size() - 1, 1))),
          rest[2]};
      require_sound(tree[k].is_leaf() || tree[k].left > k, "a tree is out of order");
    }
  }
  require_sound(!trees.empty(), "it has no tree");
  return std::make_shared<TreeSum>(std::move(trees), saved["of_probabilities"].number() != 0);
}

}  // namespace plateau
