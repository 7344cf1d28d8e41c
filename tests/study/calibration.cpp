// Simulation-based calibration of each sampler, as a Markdown table.
// Arguments: the number of replications, and then any samplers to keep to.
#include "helpers/calibration.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <span>

namespace {

constexpr std::size_t kChainLength = 600;
constexpr std::size_t kBins = 20;

void print_row(const std::string& sampler, const testing::Ranks& ranks) {
  std::pair<double, std::string> worst{1, ""};
  std::vector<double> coverages;
  for (const auto& [name, own] : ranks) {
    worst = std::min(worst, {testing::uniformity_p_value(own, kBins), name});
    const auto covered =
        std::ranges::count_if(own, [](double rank) { return rank > 0.025 && rank < 0.975; });
    coverages.push_back(100 * static_cast<double>(covered) / static_cast<double>(own.size()));
  }
  std::cout << std::fixed << std::setprecision(3) << "| " << sampler << " | " << ranks.size()
            << " | " << worst.first << " (" << worst.second << ") | " << std::setprecision(1)
            << std::ranges::min(coverages) << "% to " << std::ranges::max(coverages) << "% |\n"
            << std::flush;
}

}  // namespace

int main(int count, char** values) try {
  const std::span<char*> arguments(values, static_cast<std::size_t>(count));
  std::vector<std::string> samplers = testing::kCalibratedSamplers;
  if (count > 2) samplers.assign(arguments.begin() + 2, arguments.end());
  std::cout << "| Sampler | Unknowns | Least p for uniform ranks | Coverage of 95% intervals "
               "|\n|---|---|---|---|\n";
  for (const std::string& sampler : samplers)
    print_row(sampler, testing::calibrate(sampler, count > 1 ? std::stoul(arguments[1]) : 1'000,
                                          kChainLength));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
