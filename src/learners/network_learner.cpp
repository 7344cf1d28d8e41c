// A network on the evidence itself. The result is the mean of those of the folds.
#include "learners/training.hpp"

namespace plateau {
namespace {

class NetworkLearner final : public Learner {
 public:
  Learnt learn(const Lesson& lesson, bool tune, Job& job) override {
    const auto units =
        static_cast<std::size_t>(std::min(24.0, 4 * std::round(2 * std::sqrt(lesson.abundance()))));
    const NetworkTask task = evidence_task(lesson, units);
    if (tune) {
      const std::optional<Lesson> few = lesson.thinned(kNetworkTuningRows);
      folds_ = train_tuned(few ? evidence_task(*few, units) : task, task, job);
    } else {
      train(task, folds_.penalty, 60, folds_, job);
    }
    return {std::make_shared<NetworkMean>(folds_.networks),
            {folds_.held_out.values().begin(), folds_.held_out.values().end()},
            {{"units", static_cast<double>(units)},
             {"ridge", folds_.penalty.ridge},
             {"selection", folds_.penalty.selection}}};
  }

 private:
  FoldNetworks folds_;
};

}  // namespace

std::unique_ptr<Learner> network_learner() { return std::make_unique<NetworkLearner>(); }

}  // namespace plateau
