#include "model/step_latency.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace plateau {

double StepLatency::cumulative_after(double steps_taken) const {
  return steps_taken == 0 ? 0 : steps_.cumulative[static_cast<std::size_t>(steps_taken) - 1];
}

Moment StepLatency::moment_below_node(double time, double cumulative, std::size_t node) const {
  const double high = cumulative_after(steps_.nodes[node]);
  const double low = cumulative_after(steps_.nodes[node - 1]);
  const double short_by = high > low ? std::clamp((high - cumulative) / (high - low), 0.0, 1.0) : 0;
  return {time, cumulative, static_cast<double>(node) - short_by};
}

Moment StepLatency::moment(double time) const {
  if (steps_.zero_tail && time > steps_.times.back()) return {time, kInfinity};
  const auto taken =
      static_cast<double>(std::ranges::upper_bound(steps_.times, time) - steps_.times.begin());
  if (taken == 0) return {time};
  const auto node = std::ranges::lower_bound(steps_.nodes, taken) - steps_.nodes.begin();
  return moment_below_node(time, cumulative_after(taken), static_cast<std::size_t>(node));
}

bool StepLatency::prepare(LatencyState& state) const {
  // Kept finite and above 0, so that it can multiply a baseline of 0 or of infinity.
  state.derived[0] = std::exp(std::clamp(state.predictors[0], -700.0, 700.0));
  return true;
}

double StepLatency::cumulative_hazard(const LatencyState& state, const Moment& at) const {
  return at.baseline * state.derived[0];
}

void StepLatency::add_slopes(const LatencyState& state, const Moment& at,
                             const LatencySlope& slope) const {
  slope.predictors[0] += slope.by_cumulative_hazard * cumulative_hazard(state, at);
  slope.gradient->add_baseline(at.position, slope.by_cumulative_hazard * state.derived[0],
                               *slope.noise);
}

/// Covers the steps after node - 1 up to `node`. One or two are taken exactly. More than that
/// differ little in L, and Gauss's two-point rule for the time spent at each L is good to about
/// 1e-10.
void StepLatency::add_cell_rule(std::size_t node, double horizon,
                                std::vector<WeightedMoment>& rule) const {
  const auto first = static_cast<std::size_t>(steps_.nodes[node - 1]);
  const auto last = static_cast<std::size_t>(steps_.nodes[node]);
  const double origin = steps_.cumulative[first];
  std::array<double, 4> moments{};
  for (std::size_t k = first; k < last && steps_.times[k] < horizon; ++k) {
    const double next = k + 1 < steps_.times.size() ? steps_.times[k + 1] : steps_.times[k];
    double term = std::min(next, horizon) - steps_.times[k];
    for (double& moment : moments) {
      moment += term;
      term *= steps_.cumulative[k] - origin;
    }
  }
  const double duration = moments[0];
  if (duration == 0) return;
  const auto add = [&](double excess, double share) {
    rule.push_back(
        {moment_below_node(steps_.times[first], origin + excess, node), share * duration});
  };
  const double mean = moments[1] / duration;
  const double variance = moments[2] / duration - mean * mean;
  if (!(variance > 1e-20 * origin * origin)) {
    add(mean, 1);
    return;
  }
  const double lean =
      (moments[3] / duration - mean * (3 * variance + mean * mean)) / (2 * variance);
  const double half_gap = std::sqrt(lean * lean + variance);
  add(mean + lean - half_gap, (half_gap + lean) / (2 * half_gap));
  add(mean + lean + half_gap, (half_gap - lean) / (2 * half_gap));
}

std::vector<WeightedMoment> StepLatency::quadrature(double horizon) const {
  std::vector<WeightedMoment> rule{{Moment{}, std::min(horizon, steps_.times.front())}};
  for (std::size_t node = 1; node < steps_.nodes.size(); ++node) add_cell_rule(node, horizon, rule);
  if (horizon > steps_.times.back())
    rule.push_back({moment(horizon), horizon - steps_.times.back()});
  return rule;
}

std::array<std::vector<double>, 2> StepLatency::tabulate(const double* predictors,
                                                         double /*follow_up*/) const {
  std::array<std::vector<double>, 2> curve{steps_.times, steps_.cumulative};
  for (double& value : curve[1]) value = std::log(value) + predictors[0];
  return curve;
}

Document StepLatency::save() const {
  return Document::Fields{{"kind", std::string("steps")},
                          {"times", Document::of_numbers(steps_.times)},
                          {"cumulative_hazard", Document::of_numbers(steps_.cumulative)},
                          {"nodes", Document::of_numbers(steps_.nodes)},
                          {"tail", std::string(steps_.zero_tail ? "zero" : "flat")}};
}

std::unique_ptr<const Latency> StepLatency::load(const Document& saved,
                                                 const BaselineNoise& noise) {
  Steps steps;
  steps.times = saved["times"].numbers();
  steps.cumulative = saved["cumulative_hazard"].numbers(steps.times.size());
  steps.nodes = saved["nodes"].numbers(noise.carry.size());
  steps.zero_tail = saved["tail"].text() == "zero";
  const auto never_falls = [](const std::vector<double>& values, double least_rise) {
    return !values.empty() && values.front() >= 0 && std::isfinite(values.back()) &&
           std::ranges::adjacent_find(
               values, [&](double a, double b) { return !(b >= a + least_rise); }) == values.end();
  };
  require_sound(never_falls(steps.times, 0) && never_falls(steps.cumulative, 0) &&
                    never_falls(steps.nodes, 1) && steps.nodes.front() == 0 &&
                    steps.nodes.back() == static_cast<double>(steps.times.size()),
                "its baseline is out of order");
  return std::make_unique<StepLatency>(std::move(steps));
}

}  // namespace plateau
