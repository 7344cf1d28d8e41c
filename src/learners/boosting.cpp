// Boosted trees on the evidence itself. Each fold has a booster, all stop at the round that is best
// for the held-out rows together, and the result is their mean.
#include "learners/grower.hpp"

namespace plateau {
namespace {

constexpr std::array<std::size_t, 3> kBoostingDepths{1, 2, 4};
constexpr std::size_t kRoundsPerCheck = 20;
constexpr std::size_t kMostRounds = 1'500;
constexpr double kMostRowsPerTree = 15'000;
constexpr double kLeastGain = 5e-4;  // in the log-likelihood, for each patient

/// Shallow trees, and many rows, bear longer steps, and need them to finish.
double learning_rate(const Lesson& lesson, std::size_t depth) {
  return std::min(0.4,
                  0.2 * std::sqrt(lesson.abundance()) / std::pow(static_cast<double>(depth), 0.7));
}

class Booster {
 public:
  Booster(const Lesson& lesson, uint32_t fold, std::size_t depth, double constant)
      : lesson_(&lesson),
        weights_(lesson.weights_without(fold)),
        random_(lesson.seed, kLearnerStreams + fold),
        limits_{.depth = depth, .leaf_weight = 8, .ridge = 1},
        predictors_(lesson.size(), constant),
        trees_{Tree{{.value = constant}}} {}

  std::span<const double> predictors() const { return predictors_; }
  std::vector<Tree>& trees() { return trees_; }

  void add_rounds(const BinnedFeatures& bins, std::size_t count) {
    const std::size_t size = lesson_->size();
    Buffer<double> slopes(size);
    Buffer<double> curvatures(size);
    Buffer<GrowthRow> rows(size);
    for (std::size_t round = 0; round < count; ++round) {
      lesson_->log_likelihood({0, size}, weights_, predictors_.data(),
                              {slopes.data(), curvatures.data(), nullptr, false});
      std::size_t drawn = 0;
      for (const uint32_t i :
           split_rows(size, std::min(0.5, kMostRowsPerTree / static_cast<double>(size)), random_)
               .drawn) {
        rows[drawn] = {{slopes[i], curvatures[i], weights_[i]}, i};
        drawn += weights_[i] > 0 ? 1U : 0U;
      }
      add_tree(grow_tree(bins, std::span(rows).first(drawn), limits_, random_));
    }
  }

 private:
  void add_tree(GrownTree grown) {
    constexpr double kLongestStep = 4;
    const double rate = learning_rate(*lesson_, limits_.depth);
    for (std::size_t k = 0; k < grown.nodes.size(); ++k) {
      if (grown.nodes[k].is_leaf())
        grown.nodes[k].value =
            rate * std::clamp(grown.sums[k].slope / (grown.sums[k].curvature + limits_.ridge),
                              -kLongestStep, kLongestStep);
    }
    add_leaf_values(trees_.emplace_back(std::move(grown.nodes)), limits_.depth, lesson_->features,
                    predictors_);
  }

  const Lesson* lesson_;
  Buffer<double> weights_;
  RandomStream random_;
  GrowthLimits limits_;
  Buffer<double> predictors_;
  std::vector<Tree> trees_;
};

struct Boosted {
  std::vector<Tree> trees = {};
  Buffer<double> held_out = {};
  double merit = -kInfinity;
  std::size_t rounds = 0;
};

Boosted boost(const Lesson& lesson, const BinnedFeatures& bins, std::size_t depth, Job& job) {
  std::vector<Booster> boosters;
  boosters.reserve(kLessonFolds);
  const double constant = lesson.best_constant();
  for (uint32_t fold = 0; fold < kLessonFolds; ++fold)
    boosters.emplace_back(lesson, fold, depth, constant);
  Boosted best;
  Buffer<double> held_out(lesson.size());
  double bar = -kInfinity;  // a gain too small to matter buys no more rounds
  for (std::size_t rounds = 0, last_round = 0;; rounds += kRoundsPerCheck) {
    for (std::size_t i = 0; i < held_out.size(); ++i)
      held_out[i] = boosters[lesson.fold[i]].predictors()[i];
    const double merit = lesson.merit(held_out);
    if (merit > best.merit) best = {{}, held_out, merit, rounds};
    if (merit > bar) {
      bar = merit + kLeastGain * lesson.total_weight();
      last_round = std::min(kMostRounds, rounds + 2 * kRoundsPerCheck + rounds / 8);
    }
    if (rounds >= last_round) break;
    job.report("Learning", static_cast<double>(rounds) / kMostRounds);
    job.for_each(boosters.size(),
                 [&](std::size_t fold) { boosters[fold].add_rounds(bins, kRoundsPerCheck); });
  }
  for (Booster& booster : boosters)
    std::move(booster.trees().begin(),
              booster.trees().begin() + static_cast<std::ptrdiff_t>(best.rounds) + 1,
              std::back_inserter(best.trees));
  for (Tree& tree : best.trees) {
    for (TreeNode& node : tree) node.value /= node.is_leaf() ? kLessonFolds : 1;
  }
  return best;
}

class BoostingLearner final : public Learner {
 public:
  Learnt learn(const Lesson& lesson, bool tune, Job& job) override {
    const BinnedFeatures& bins = bins_ ? *bins_ : bins_.emplace(lesson.features, job);
    Boosted best;
    for (const std::size_t depth :
         tune ? std::vector(kBoostingDepths.begin(), kBoostingDepths.end()) : std::vector{depth_}) {
      Boosted found = boost(lesson, bins, depth, job);
      if (!(found.merit > best.merit)) continue;
      best = std::move(found);
      depth_ = depth;
    }
    return {std::make_shared<TreeSum>(std::move(best.trees), false),
            std::move(best.held_out),
            {{"depth", static_cast<double>(depth_)},
             {"rounds", static_cast<double>(best.rounds)},
             {"learning_rate", learning_rate(lesson, depth_)}}};
  }

 private:
  std::optional<BinnedFeatures> bins_;
  std::size_t depth_ = 1;
};

}  // namespace

std::unique_ptr<Learner> boosting_learner() { return std::make_unique<BoostingLearner>(); }

}  // namespace plateau
