// Prints the tables of docs/evidence.md.
//   plateau_validation fits [COUNT]      the outcomes of random fits; any wrong one is an error
//   plateau_validation coverage [COUNT]  the coverage of intervals
//   plateau_validation show SEED         one random trial, as CSV
#include <atomic>
#include <cmath>
#include <future>
#include <iomanip>
#include <iostream>
#include <span>
#include <sstream>

#include "helpers/families.hpp"
#include "validation/coverage.hpp"
#include "validation/verdict.hpp"

namespace {

using namespace validation;

struct Kind {
  std::string name;
  Settings settings;
};

std::vector<Kind> model_kinds() {
  std::vector<Kind> kinds{
      {"Cox mixture", {{"latency_model", "cox"}}},
      {"Cox, no cure", {{"latency_model", "cox"}, {"structure", "none"}}},
      {"Promotion time", {{"latency_model", "cox"}, {"structure", "nonmixture"}}},
      {"`proportional_odds`", {{"latency_model", "proportional_odds"}}},
      {"Cox mixture, Firth", {{"latency_model", "cox"}, {"penalty", "firth"}}},
      {"`pspline`, Laplace", {{"latency_model", "pspline"}, {"method", "laplace"}}},
      {"`weibull`, non-mixture", {{"latency_model", "weibull"}, {"structure", "nonmixture"}}}};
  for (const testing::FamilyMember& member : testing::family_members())
    kinds.push_back({"`" + member.family + "`", {{"latency_model", member.family}}});
  for (Kind& kind : kinds) kind.settings.emplace("structure", "mixture");
  return kinds;
}

/// With those whose intervals are checked elsewhere, or that have none.
std::vector<Kind> all_kinds() {
  std::vector<Kind> kinds = model_kinds();
  for (Kind kind : std::vector<Kind>{
           {"Cox mixture, Efron", {{"ties", "efron"}}},
           {"Cox mixture, exponential tail", {{"tail", "exponential"}}},
           {"`gamma_frailty`, no cure",
            {{"latency_model", "gamma_frailty"}, {"structure", "none"}}},
           {"Cox mixture, lasso path", {{"penalty", "lasso"}, {"incidence", "arm + x"}}},
           {"`two_step`", {{"method", "two_step"}}},
           {"`aft_rank`", {{"latency_model", "aft_rank"}}},
           {"`kernel`", {{"incidence_model", "kernel"}, {"incidence", "x"}, {"latency", "1"}}},
           {"Learnt `spline`", {{"incidence_model", "spline"}, {"incidence", "arm + x"}}}}) {
    kind.settings.insert({{"latency_model", "cox"}, {"structure", "mixture"}});
    kinds.push_back(std::move(kind));
  }
  return kinds;
}

/// Runs `row` for each kind, side by side, and prints the results in order.
template <class Row>
void print_rows(const std::vector<Kind>& kinds, Row row) {
  std::vector<std::future<std::string>> rows;
  rows.reserve(kinds.size());
  for (std::size_t k = 0; k < kinds.size(); ++k)
    rows.push_back(std::async(std::launch::async, row, k));
  for (std::size_t k = 0; k < kinds.size(); ++k)
    std::cout << "| " << kinds[k].name << rows[k].get() << " |\n";
}

int count_outcomes(std::size_t count) {
  const std::vector<Kind> kinds = all_kinds();
  std::array<std::atomic<int>, 6> totals{};
  std::cout << "| Model | Verified optimum | True boundary | Truly refused | Not converged | Lower "
               "peak | Wrong |\n|---|---|---|---|---|---|---|\n";
  print_rows(kinds, [&](std::size_t k) {
    std::array<int, 6> counts{};
    for (std::size_t seed = k; seed < count; seed += kinds.size()) {
      const Finding finding = judge(RandomTrial(seed), kinds[k].settings, seed);
      ++counts[static_cast<std::size_t>(finding.verdict)];
      ++totals[static_cast<std::size_t>(finding.verdict)];
      if (finding.verdict > Verdict::refused)
        std::cerr << "Seed " + std::to_string(seed) + ", " + kinds[k].name + ", ~ " +
                         RandomTrial(seed).formula + ": " + finding.detail + "\n";
    }
    std::string cells;
    for (const int each : counts) cells += " | " + std::to_string(each);
    return cells;
  });
  std::cout << "| All";
  for (const std::atomic<int>& total : totals) std::cout << " | " << total;
  std::cout << " |\n";
  return totals.back() == 0 ? 0 : 1;
}

void measure_coverage(std::size_t count) {
  const std::vector<Kind> kinds = model_kinds();
  std::cout << "| Model | Incidence slope | Latency slope | Cure probability | Survival "
               "|\n|---|---|---|---|---|\n";
  print_rows(kinds, [&](std::size_t k) {
    std::ostringstream cells;
    for (const double share : coverage(kinds[k].settings, count)) {
      cells << " |";
      if (!std::isnan(share)) cells << ' ' << std::fixed << std::setprecision(1) << 100 * share;
    }
    return cells.str();
  });
}

}  // namespace

int main(int count, char** values) try {
  const std::span<char*> arguments(values, static_cast<std::size_t>(count));
  const std::string task = count > 1 ? arguments[1] : "";
  const auto number = [&](std::size_t usual) {
    return count > 2 ? std::stoul(arguments[2]) : usual;
  };
  if (task == "show") std::cout << RandomTrial(number(0)).table().format("csv");
  if (task == "coverage" || task.empty()) measure_coverage(number(1'000));
  return task == "fits" || task.empty() ? count_outcomes(number(10'000)) : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
