// A random forest on the labels. A row's held-out score comes from the trees that did not draw it.
#include "learners/grower.hpp"

namespace plateau {
namespace {

constexpr std::size_t kForestTrees = 240;
constexpr std::size_t kTrialTrees = 48;
constexpr double kInBagShare = 0.6;
constexpr std::array kForestLeafWeights{20.0, 8.0, 3.0};
constexpr std::array kFeatureShares{0.34, 0.7};

struct Woodland {
  std::vector<Tree> trees;
  Buffer<double> out_of_bag;
};

class ForestLearner final : public Learner {
 public:
  bool follows_labels() const override { return true; }

  Learnt learn(const Lesson& lesson, bool tune, Job& job) override {
    const BinnedFeatures& bins = bins_ ? *bins_ : bins_.emplace(lesson.features, job);
    if (tune) {
      std::vector<GrowthLimits> candidates;
      for (const double share : kFeatureShares) {
        const auto features =
            static_cast<std::size_t>(std::ceil(share * static_cast<double>(bins.count())));
        for (const double weight : kForestLeafWeights)
          candidates.push_back(
              {.leaf_weight = weight * lesson.abundance(), .features_per_split = features});
      }
      limits_ = candidates[best_of(candidates.size(), [&](std::size_t k) {
        return lesson.merit(plant(lesson, bins, candidates[k], kTrialTrees, job).out_of_bag);
      })];
    }
    Woodland forest = plant(lesson, bins, limits_, kForestTrees, job);
    return {std::make_shared<TreeSum>(std::move(forest.trees), true),
            std::move(forest.out_of_bag),
            {{"least_leaf", limits_.leaf_weight},
             {"features_per_split", static_cast<double>(limits_.features_per_split)}}};
  }

 private:
  /// A row is drawn or not as a whole, so the copies that its weight stands for stay together.
  static Woodland plant(const Lesson& lesson, const BinnedFeatures& bins,
                        const GrowthLimits& limits, std::size_t count, Job& job) {
    constexpr std::size_t kGroves = 8;
    Woodland forest{std::vector<Tree>(count), Buffer<double>(lesson.size())};
    Matrix sums(lesson.size(), kGroves);
    Matrix votes(lesson.size(), kGroves);
    job.for_each(kGroves, [&](std::size_t grove) {
      for (std::size_t k = grove; k < count; k += kGroves) {
        RandomStream random(lesson.seed, kLearnerStreams + k);
        const RowSplit split = split_rows(lesson.size(), kInBagShare, random);
        Buffer<GrowthRow> rows(split.drawn.size());
        std::ranges::transform(split.drawn, rows.begin(), [&](uint32_t i) {
          return GrowthRow{{lesson.weight[i] * lesson.label[i], lesson.weight[i], lesson.weight[i]},
                           i};
        });
        GrownTree grown = grow_tree(bins, rows, limits, random);
        for (std::size_t node = 0; node < grown.nodes.size(); ++node) {
          if (grown.nodes[node].is_leaf())
            grown.nodes[node].value =
                grown.sums[node].slope / (grown.sums[node].curvature + 1e-100);
        }
        forest.trees[k] = std::move(grown.nodes);
        for (const uint32_t i : split.rest) {
          sums(i, grove) += leaf_value(forest.trees[k], lesson.features, i);
          ++votes(i, grove);
        }
      }
    });
    for (std::size_t grove = 1; grove < kGroves; ++grove) {
      add_scaled(sums.column(0), 1, sums.column(grove));
      add_scaled(votes.column(0), 1, votes.column(grove));
    }
    for (std::size_t i = 0; i < lesson.size(); ++i)
      forest.out_of_bag[i] = votes(i, 0) > 0 ? bounded_log_odds(sums(i, 0) / votes(i, 0)) : 0;
    return forest;
  }

  std::optional<BinnedFeatures> bins_;
  GrowthLimits limits_;
};

}  // namespace

std::unique_ptr<Learner> forest_learner() { return std::make_unique<ForestLearner>(); }

}  // namespace plateau
