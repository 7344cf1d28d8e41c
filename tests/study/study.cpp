// The learners' simulation study, as a Markdown table for each scenario.
// Arguments: the number of replications, and then any learners to keep to.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <span>

#include "helpers/scenarios.hpp"

namespace {

constexpr std::size_t kFittedRows = 600;
constexpr std::size_t kFreshRows = 5'000;

plateau::Options options_for(const testing::LearningScenario& scenario,
                             const std::string& learner) {
  if (learner == "nmc" || learner == "dnmc") {
    return {{"incidence", scenario.formula() + (scenario.shares_covariates ? "" : " + x1 + x2")},
            {"latency_model", learner == "nmc" ? "network" : "disentangled"}};
  }
  return {{"incidence", scenario.formula()}, {"latency", "x1 + x2"}, {"incidence_model", learner}};
}

void print_row(const std::string& learner, const testing::Misses& misses) {
  std::cout << std::fixed << "| " << learner;
  for (const auto& sums : {misses.incidence, misses.latency, misses.survival}) {
    std::cout << std::setprecision(3) << " | " << sums.bias << " / " << sums.absolute << " / "
              << std::setprecision(4) << sums.squared;
  }
  std::cout << std::setprecision(3) << " | " << misses.misclassified << " |\n" << std::flush;
}

void run(std::size_t replications, const std::vector<std::string>& learners) {
  for (const testing::LearningScenario& scenario : testing::kLearningScenarios) {
    std::cout
        << "\n| Scenario " << scenario.name
        << " | Incidence | Uncured survival | Survival | Misclassified |\n|---|---|---|---|---|\n";
    const testing::SimulatedCohort fresh(scenario, kFreshRows, 0);
    for (const std::string& learner : learners) {
      testing::Misses misses;
      for (uint64_t seed = 1; seed <= replications; ++seed) {
        misses.add(
            plateau::Model::fit(testing::SimulatedCohort(scenario, kFittedRows, seed).table(),
                                options_for(scenario, learner)),
            fresh, replications);
      }
      print_row(learner, misses);
    }
  }
}

}  // namespace

int main(int count, char** values) try {
  const std::span<char*> arguments(values, static_cast<std::size_t>(count));
  std::vector<std::string> learners{"linear", "spline",  "tree", "forest", "boosting",
                                    "svm",    "network", "nmc",  "dnmc"};
  if (count > 2) learners.assign(arguments.begin() + 2, arguments.end());
  run(count > 1 ? std::stoul(arguments[1]) : 100, learners);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
