#include "validation/random_trial.hpp"

#include <array>

#include "helpers/draws.hpp"

namespace validation {

plateau::Options options_of(const Settings& settings) {
  plateau::Options options{{"threads", "1"}};
  for (const auto& [name, value] : settings) options.set(name, value);
  return options;
}

RandomTrial::RandomTrial(uint64_t seed) {
  testing::Draws draws(seed);
  const auto between = [&](double least, double most) {
    return least * std::pow(most / least, draws.uniform());
  };
  const auto rows = static_cast<std::size_t>(between(20, 250));
  const double cure = 0.01 + 0.98 * draws.uniform();
  const double shape = between(0.5, 3);
  const bool is_lognormal = draws.uniform() < 0.4;
  const double follow_up = between(0.7, 30);
  const double grid = draws.uniform() < 0.3 ? between(0.05, 0.5) : 0;
  const double treated = between(0.1, 0.5);
  const std::array effects{draws.normal(), draws.normal(), draws.normal(), draws.normal()};
  formula = std::array{"1", "arm", "x", "arm + x"}[static_cast<std::size_t>(4 * draws.uniform())];
  time_unit = between(1e-6, 1e6);
  x_unit = between(1e-6, 1e6);
  for (std::size_t i = 0; i < rows; ++i) {
    arm.push_back(draws.uniform() < treated ? 1 : 0);
    x.push_back(draws.normal());
    const bool is_cured =
        draws.uniform() < testing::logistic(std::log(cure / (1 - cure)) + effects[0] * arm[i] +
                                            effects[1] * x[i] / 2);
    const double error = is_lognormal ? draws.normal() : std::log(draws.exponential());
    const double onset =
        is_cured ? HUGE_VAL
                 : std::exp((error + effects[2] * arm[i] / 2 + effects[3] * x[i] / 3) / shape);
    const double end = follow_up * (0.2 + 0.8 * draws.uniform());
    time.push_back(grid > 0 ? grid * std::ceil(std::min(onset, end) / grid) : std::min(onset, end));
    event.push_back(onset < end ? 1 : 0);
  }
}

plateau::Table RandomTrial::table() const {
  plateau::Table table;
  for (const auto& [name, values] : std::map<std::string, const Values*>{
           {"time", &time}, {"event", &event}, {"arm", &arm}, {"x", &x}})
    table.add_numbers(name, *values);
  return table;
}

plateau::Table RandomTrial::wild_table() const {
  RandomTrial wild = *this;
  for (double& value : wild.time) value *= time_unit;
  for (double& value : wild.x) value *= x_unit;
  return wild.table();
}

}  // namespace validation
