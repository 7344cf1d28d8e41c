#include "estimators/learnt/neural_likelihood.hpp"
#include "helpers/checks.hpp"
#include "helpers/draws.hpp"

namespace {

constexpr std::size_t kLessonRows = 300;  // more than one block

plateau::Lesson random_lesson(testing::Draws& draws) {
  plateau::Lesson lesson{plateau::Matrix(kLessonRows, 3)};
  std::ranges::generate(lesson.features.values(), [&] { return draws.normal(); });
  for (uint32_t i = 0; i < kLessonRows; ++i) {
    lesson.weight.push_back(0.5 + draws.uniform());
    lesson.fold.push_back(i % plateau::kLessonFolds);
    lesson.first.push_back(draws.uniform());
    lesson.second.push_back(draws.uniform());
  }
  return lesson;
}

void check_network_gradient(const plateau::NetworkTask& task) {
  plateau::Network network = plateau::untrained(task).networks[0];
  plateau::NetworkObjective objective(task, network, {task.weight.begin(), task.weight.end()},
                                      {0.3, 2});
  testing::Numbers gradient(network.weights.size());
  testing::Numbers unused = gradient;
  objective(network.weights, gradient);
  for (std::size_t j = 0; j < gradient.size(); ++j) {
    if (network.weights[j] == 0 && gradient[j] == 0) continue;  // a connection that is cut
    testing::Numbers moved = network.weights;
    moved[j] += 1e-5;
    const double above = objective(moved, unused);
    moved[j] -= 2e-5;
    CHECK_CLOSE(gradient[j], (above - objective(moved, unused)) / 2e-5, 1e-6, 1e-6);
  }
}

}  // namespace

TEST_CASE("a network's gradient matches differences, for each kind of evidence") {
  testing::Draws draws(1);
  plateau::Lesson lesson = random_lesson(draws);
  for (const auto kind : {plateau::EvidenceKind::binary, plateau::EvidenceKind::count}) {
    lesson.kind = kind;
    check_network_gradient(plateau::evidence_task(lesson, 4));
  }
}

TEST_CASE("and for the neural mixture, its disentangled form, and the network without cure") {
  testing::Draws draws(2);
  const plateau::Lesson lesson = random_lesson(draws);
  const plateau::EventClock clock{{1, 2, 3, 4}, {0.7, 4.2, 4.9, 10}};
  testing::Numbers time;
  testing::Numbers event;
  for (std::size_t i = 0; i < kLessonRows; ++i) {
    event.push_back(std::round(draws.uniform()));
    time.push_back(event[i] != 0 ? std::ceil(4 * draws.uniform()) : 6 * draws.uniform());
  }
  const plateau::NeuralLikelihood mixture(lesson, clock, time, event, true);
  check_network_gradient(mixture.task(3, false));
  check_network_gradient(mixture.task(3, true));
  check_network_gradient(
      plateau::NeuralLikelihood(lesson, clock, time, event, false).task(3, false));
}
