#include "model/step_baseline.hpp"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr std::array<std::string_view, 3> kBeyondNames{"flat", "zero", "power"};
constexpr std::size_t kThinnedSteps = 256;

double cumulative_after(const StepBaseline& steps, double taken) {
  return taken == 0 ? 0 : steps.cumulative[static_cast<std::size_t>(taken) - 1];
}

Moment moment_below_node(const StepBaseline& steps, double time, double cumulative,
                         std::size_t node) {
  const double high = cumulative_after(steps, steps.nodes[node]);
  const double low = cumulative_after(steps, steps.nodes[node - 1]);
  const double short_by = high > low ? std::clamp((high - cumulative) / (high - low), 0.0, 1.0) : 0;
  return {time, cumulative, static_cast<double>(steps.first_node + node) - short_by};
}

/// The last node of the quadrature's cell that starts at `node`. Where nodes are many, a cell runs
/// until L has grown by 3%, which suits any hazard ratio.
std::size_t end_of_cell(const StepBaseline& steps, std::size_t node) {
  constexpr std::size_t kFewNodes = 512;
  const double from = cumulative_after(steps, steps.nodes[node]);
  ++node;
  while (steps.nodes.size() > kFewNodes && node + 1 < steps.nodes.size() &&
         cumulative_after(steps, steps.nodes[node + 1]) < 1.03 * from)
    ++node;
  return node;
}

/// Covers the steps between two nodes. One or two are taken exactly. More than that differ little
/// in L, and Gauss's two-point rule for the time spent at each L is good to about 1e-9.
void add_cell_rule(const StepBaseline& steps, Range cell, double horizon,
                   std::vector<WeightedMoment>& rule) {
  const auto first = static_cast<std::size_t>(steps.nodes[cell.begin]);
  const auto last = static_cast<std::size_t>(steps.nodes[cell.end]);
  const double origin = steps.cumulative[first];
  std::array<double, 4> moments{};
  for (std::size_t k = first; k < last && steps.times[k] < horizon; ++k) {
    const double next = k + 1 < steps.times.size() ? steps.times[k + 1] : steps.times[k];
    double term = std::min(next, horizon) - steps.times[k];
    for (double& moment : moments) {
      moment += term;
      term *= steps.cumulative[k] - origin;
    }
  }
  const double duration = moments[0];
  if (duration == 0) return;
  const auto add = [&](double excess, double share) {
    std::size_t node = cell.begin + 1;
    while (node < cell.end && cumulative_after(steps, steps.nodes[node]) < origin + excess) ++node;
    rule.push_back(
        {moment_below_node(steps, steps.times[first], origin + excess, node), share * duration});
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

bool never_falls(const std::vector<double>& values, double least_rise) {
  return !values.empty() && values.front() >= 0 &&
         std::ranges::adjacent_find(values, [&](double a, double b) {
           return !(b >= a + least_rise && a < kInfinity);
         }) == values.end();
}

}  // namespace

Moment StepBaseline::moment(double time) const {
  const bool in_tail = time > times.back();
  if (in_tail && tail == Beyond::zero) return {time, kInfinity};
  const auto taken = static_cast<double>(std::ranges::upper_bound(times, time) - times.begin());
  Moment at{time, cumulative_after(*this, taken)};
  if (taken > 0 && !nodes.empty() && taken <= nodes.back()) {
    const auto node = std::ranges::lower_bound(nodes, taken) - nodes.begin();
    at = moment_below_node(*this, time, at.baseline, static_cast<std::size_t>(node));
  }
  if (in_tail && tail == Beyond::power) {
    at.stretch = std::pow(time / times.back(), power);
    at.baseline *= at.stretch;
  }
  return at;
}

std::vector<WeightedMoment> StepBaseline::quadrature(double horizon) const {
  if (nodes.empty() || (tail == Beyond::power && horizon > times.back())) return {};
  std::vector<WeightedMoment> rule{{Moment{}, std::min(horizon, times.front())}};
  for (Range cell; cell.end + 1 < nodes.size();) {
    cell = {cell.end, end_of_cell(*this, cell.end)};
    add_cell_rule(*this, cell, horizon, rule);
  }
  if (horizon > times.back()) rule.push_back({moment(horizon), horizon - times.back()});
  return rule;
}

// A run of steps becomes one, at its middle time. Runs are short at both ends, where the curve
// rests on few events.
StepBaseline StepBaseline::thinned() const {
  StepBaseline few{{}, {}, {}, tail, power};
  const std::size_t longest = times.size() / kThinnedSteps;
  for (std::size_t first = 0; first < times.size();) {
    const std::size_t from_end = std::min(first, times.size() - 1 - first);
    const std::size_t run = 1 + std::min(longest, from_end / 16);
    few.times.push_back(times[first + run / 2]);
    first += run;
    few.cumulative.push_back(cumulative[first - 1]);
  }
  return few;
}

Document::Fields StepBaseline::save() const {
  Document::Fields fields{{"times", Document::of_numbers(times)},
                          {"cumulative_hazard", Document::of_numbers(cumulative)},
                          {"nodes", Document::of_numbers(nodes)},
                          {"tail", std::string(kBeyondNames[static_cast<std::size_t>(tail)])}};
  if (tail == Beyond::power) fields["power"] = power;
  return fields;
}

StepBaseline StepBaseline::load(const Document& saved) {
  StepBaseline steps{saved["times"].numbers(), {}, saved["nodes"].numbers()};
  steps.cumulative = saved["cumulative_hazard"].numbers(steps.times.size());
  const auto* tail = std::ranges::find(kBeyondNames, saved["tail"].text());
  require_sound(tail != kBeyondNames.end(), "its tail is not known");
  steps.tail = static_cast<Beyond>(tail - kBeyondNames.begin());
  if (steps.tail == Beyond::power) steps.power = saved["power"].number();
  const auto finite = static_cast<double>(
      std::ranges::count_if(steps.cumulative, [](double x) { return std::isfinite(x); }));
  require_sound(
      never_falls(steps.times, 0) && std::isfinite(steps.times.back()) &&
          never_falls(steps.cumulative, 0) && steps.power > 0 &&
          (steps.nodes.empty() || (never_falls(steps.nodes, 1) && steps.nodes.front() == 0 &&
                                   steps.nodes.back() == finite)),
      "its baseline is out of order");
  return steps;
}

}  // namespace plateau
