#include "estimators/step_baseline/storing.hpp"

#include <cmath>
#include <numeric>

namespace plateau {
namespace {

/// The steps at which to keep a baseline's uncertainty: all of them if they fit, and otherwise so
/// many that L and its variance both grow by only a few per cent from one to the next.
std::vector<double> choose_nodes(std::span<const double> cumulative,
                                 std::span<const double> variances, std::size_t most) {
  const std::size_t steps = variances.size();
  std::vector<double> nodes(steps < most ? steps + 1 : 1);
  std::iota(nodes.begin(), nodes.end(), 0.0);
  if (steps < most) return nodes;

  const auto size_at = [&](std::size_t k) { return cumulative[k] * variances[k]; };
  // Any two cells in a row span more than `growth`, which bounds their number.
  const double growth =
      std::pow(size_at(steps - 1) / size_at(0), 2.0 / static_cast<double>(most - 4));
  double at_last_node = 0;
  for (std::size_t k = 0; k + 1 < steps && nodes.size() + 1 < most; ++k) {
    if (size_at(k + 1) > growth * at_last_node) {
      nodes.push_back(static_cast<double>(k + 1));
      at_last_node = size_at(k);
    }
  }
  nodes.push_back(static_cast<double>(steps));
  return nodes;
}

/// The jumps are those of F, and add up to 1. It is kept as the hazard -log(1 - F), as in Cox's
/// model.
BaselineNoise store_distribution(StepBaseline& baseline, std::span<const double> jumps,
                                 BaselineLikelihood* likelihood) {
  Buffer<double> stretch(jumps.size());  // 1 / (1 - F), the derivative of the one in the other
  baseline.cumulative.resize(jumps.size());
  double later = 0;
  for (std::size_t k = jumps.size(); k-- > 0; later += jumps[k]) stretch[k] = 1 / later;
  double cumulative = 0;
  for (std::size_t k = 0; k < jumps.size(); ++k)
    baseline.cumulative[k] = cumulative += std::log1p(jumps[k] * stretch[k]);
  if (likelihood == nullptr) return {};

  Buffer<double> variances = likelihood->baseline_variances();
  variances.pop_back();
  for (std::size_t k = 0; k < variances.size(); ++k) variances[k] *= stretch[k] * stretch[k];
  baseline.nodes = choose_nodes(baseline.cumulative, variances, kMaxNodes);
  std::vector<std::size_t> nodes(baseline.nodes.begin(), baseline.nodes.end());
  nodes.push_back(jumps.size());
  const BaselineNoise whole = likelihood->baseline_noise(nodes);
  nodes.pop_back();

  BaselineNoise noise{whole.carry, whole.innovation, Matrix(whole.slopes.rows(), nodes.size())};
  noise.carry.pop_back();
  noise.innovation.pop_back();
  std::vector<double> factors(nodes.size(), 1.0);
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    factors[node] = stretch[nodes[node] - 1];
    add_scaled(noise.slopes.column(node), factors[node], whole.slopes.column(node));
  }
  noise.scale_noise(factors);
  return noise;
}

BaselineNoise store_hazards(std::span<StepBaseline> baselines, std::span<const double> jumps,
                            BaselineLikelihood* likelihood) {
  const Buffer<double> variances =
      likelihood != nullptr ? likelihood->baseline_variances() : Buffer<double>();
  std::vector<std::size_t> nodes;
  std::size_t first = 0;
  for (StepBaseline& baseline : baselines) {
    const std::span<const double> own =
        jumps.subspan(first, std::min(baseline.times.size(), jumps.size() - first));
    baseline.cumulative.assign(baseline.times.size(), kInfinity);
    std::partial_sum(own.begin(), own.end(), baseline.cumulative.begin());
    if (likelihood != nullptr)
      baseline.nodes =
          choose_nodes(baseline.cumulative, std::span(variances).subspan(first, own.size()),
                       kMaxNodes / baselines.size());
    for (const double taken : baseline.nodes)
      nodes.push_back(first + static_cast<std::size_t>(taken));
    first += own.size();
  }
  return likelihood != nullptr ? likelihood->baseline_noise(nodes) : BaselineNoise{};
}

}  // namespace

BaselineNoise store_baselines(Transformation form, std::vector<StepBaseline> baselines,
                              std::span<const double> jumps, BaselineLikelihood* likelihood,
                              Model& model) {
  const bool is_distribution = form == Transformation::promotion;
  BaselineNoise noise = is_distribution ? store_distribution(baselines[0], jumps, likelihood)
                                        : store_hazards(baselines, jumps, likelihood);
  model.latency = std::make_shared<StepLatency>(is_distribution ? Transformation::cox : form,
                                                std::move(baselines), model.encoding);
  return noise;
}

}  // namespace plateau
