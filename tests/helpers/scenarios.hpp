// The truths of the learners' study, and how far a fit is from one. docs/learners.md states them.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "helpers/draws.hpp"
#include "plateau/plateau.hpp"

namespace testing {

struct LearningScenario {
  const char* name;
  std::size_t features;  ///< z1 and on, all standard normal
  double (*log_odds)(const std::vector<double>& z);
  bool shares_covariates = false;  ///< x1 is z1 and x2 is z4

  std::string formula() const {
    std::string text = "z1";
    for (std::size_t j = 2; j <= features; ++j) text.append(" + z").append(std::to_string(j));
    return text;
  }
};

inline constexpr std::array<LearningScenario, 4> kLearningScenarios{
    {{"A", 2, [](const std::vector<double>& z) { return 1 + 10 * z[0] * z[0] - 5 * z[1] * z[1]; }},
     {"B", 2, [](const std::vector<double>& z) { return 0.5 + 1.5 * z[0] - z[1]; }},
     {"C", 10,
      [](const std::vector<double>& z) {
        return 0.3 + 1.5 * z[0] * z[1] + 1.5 * std::sin(1.5 * z[2]) + z[3] * z[3] - 1 +
               (z[2] > 0 ? 2 * z[4] : 0);
      },
      true},
     {"D", 6, [](const std::vector<double>& z) {
        if (z[0] > 0) return z[1] > -0.5 ? 2.5 : -1.0;
        return z[2] > 0.5 ? 1.5 : -2.0;
      }}}};

/// The covariates and the outcome, and beside them the truth at each row's own time.
struct SimulatedCohort {
  std::map<std::string, std::vector<double>> columns;

  SimulatedCohort(const LearningScenario& scenario, std::size_t rows, uint64_t seed) {
    Draws draws(seed);
    for (std::size_t row = 0; row < rows; ++row) {
      std::vector<double> z(scenario.features);
      for (std::size_t j = 0; j < z.size(); ++j)
        columns[std::string("z").append(std::to_string(j + 1))].push_back(z[j] = draws.normal());
      const double x1 = scenario.shares_covariates ? z[0] : draws.normal();
      const double x2 = scenario.shares_covariates ? z[3] : draws.normal();
      const double chance = logistic(scenario.log_odds(z));
      const double hazard = 0.5 * std::exp(0.5 * x1 + x2);
      const bool uncured = draws.uniform() < chance;
      const double onset = draws.exponential() / hazard;
      const double followed = 30 * draws.uniform();
      const bool event = uncured && onset < followed;
      const double time = event ? onset : followed;
      for (const auto& [name, value] : {std::pair("x1", x1),
                                        {"x2", x2},
                                        {"time", time},
                                        {"event", event ? 1 : 0},
                                        {"uncured", uncured ? 1 : 0},
                                        {"chance", chance},
                                        {"latency", std::exp(-hazard * time)}})
        columns[name].push_back(value);
    }
  }

  plateau::Table table() const {
    plateau::Table result;
    for (const auto& [name, values] : columns) result.add_numbers(name, values);
    return result;
  }
};

/// Sums over rows, and over fits.
struct Misses {
  struct Sums {
    double bias = 0;
    double absolute = 0;
    double squared = 0;

    void add(double miss, double share) {
      bias += share * miss;
      absolute += share * std::abs(miss);
      squared += share * miss * miss;
    }
  };
  Sums incidence;
  Sums latency;
  Sums survival;
  double misclassified = 0;

  /// Adds a fit's means over fresh rows, as one of `fits`.
  void add(const plateau::Model& model, const SimulatedCohort& fresh, std::size_t fits) {
    const plateau::Table patients = fresh.table();
    const std::vector<double> cure = model.predict(patients).numbers("estimate");
    const std::vector<double> given_survival =
        model.predict(patients, {{"quantity", "conditional_cure"}, {"survived", "time"}})
            .numbers("estimate");
    const double share = 1 / static_cast<double>(fits * cure.size());
    for (std::size_t row = 0; row < cure.size(); ++row) {
      const double chance = fresh.columns.at("chance")[row];
      const double true_latency = fresh.columns.at("latency")[row];
      const double fitted = cure[row] / given_survival[row];
      incidence.add(1 - cure[row] - chance, share);
      latency.add((fitted - cure[row]) / (1 - cure[row]) - true_latency, share);
      survival.add(fitted - (1 - chance + chance * true_latency), share);
      if ((cure[row] < 0.5) != (fresh.columns.at("uncured")[row] != 0)) misclassified += share;
    }
  }
};

}  // namespace testing
