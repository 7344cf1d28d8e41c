#include "estimators/step_baseline/start.hpp"

#include <algorithm>

namespace plateau {
namespace {

constexpr std::size_t kLongestStride = 16;
constexpr std::size_t kShortestStride = 4;
constexpr std::size_t kThinnedRowsPerCoefficient = 100;
constexpr std::size_t kFewestThinnedRows = 1000;

/// The late jumps rest on few patients, so those events are all kept: the stride grows by one for
/// each this many events that are still to come.
constexpr std::size_t kEventsPerStride = 100;

struct ThinnedRows {
  Buffer<uint32_t> rows;
  Buffer<double> weights;
};

/// Keeps one of each run of `stride` censored rows, and likewise of events, with the run's weight.
ThinnedRows thin(const StepData& data, std::size_t stride) {
  ThinnedRows kept;
  std::array<std::size_t, 2> to_skip{};  // by event flag
  std::array<std::size_t, 2> last_kept{};
  std::size_t later_events = 0;
  for (std::size_t row = data.event.size(); row-- > 0;) {
    const auto kind = static_cast<std::size_t>(static_cast<int>(data.event[row]));
    later_events += kind;
    if (to_skip[kind]-- == 0) {
      to_skip[kind] = std::min(stride - 1, kind == 1 ? later_events / kEventsPerStride : stride);
      last_kept[kind] = kept.rows.size();
      kept.rows.push_back(static_cast<uint32_t>(row));
      kept.weights.push_back(0);
    }
    kept.weights[last_kept[kind]] += data.design->weights()[row];
  }
  std::ranges::reverse(kept.rows);
  std::ranges::reverse(kept.weights);
  return kept;
}

}  // namespace

StepParameters start_from_kaplan_meier(const StepData& data, const Encoding& encoding,
                                       double plateau) {
  const RiskTable& risk = *data.risk;
  StepParameters start{std::vector<double>(encoding.coefficient_count()),
                       Buffer<double>(risk.size())};
  const double cure = data.has_cure() ? std::clamp(plateau, 0.02, 1 - 1e-12) : 0;
  const std::vector<DesignColumn>& incidence = encoding.designs[0].columns;
  if (data.has_cure() && !incidence.empty() && incidence[0].is_intercept()) {
    start.coefficients[0] = predictor_for_cure(data.link, cure);
  }

  // Breslow's estimate, counting each censored row by its chance of being uncured.
  double uncured_at_risk = 0;
  for (std::size_t k = risk.size(); k-- > 0;) {
    const double later = k + 1 < risk.size() ? risk.at_risk[k + 1] : 0;
    const double censored = std::max(0.0, risk.at_risk[k] - later - risk.events[k]);
    const double uncured = (1 - cure) * std::max(0.0, risk.survival[k] - plateau);
    const double chance = data.has_cure() ? uncured / (uncured + cure * (1 - plateau)) : 1;
    uncured_at_risk += risk.events[k] + censored * chance;
    start.jumps[k] = risk.events[k] / uncured_at_risk;
  }
  return start;
}

std::optional<StepParameters> start_from_thinned_fit(const StepData& data,
                                                     std::span<const double> time,
                                                     const Encoding& encoding, const Metric& metric,
                                                     Job& job) {
  const std::size_t wanted =
      std::max(kFewestThinnedRows, kThinnedRowsPerCoefficient * encoding.coefficient_count());
  const std::size_t stride = std::min(kLongestStride, time.size() / wanted);
  if (stride < kShortestStride) return std::nullopt;

  ThinnedRows kept = thin(data, stride);
  const DesignMatrix design(*data.design, kept.rows, std::move(kept.weights), job);
  const Buffer<double> times = gather(time, kept.rows, job);
  const Buffer<double> events = gather(data.event, kept.rows, job);
  const RiskTable risk = make_risk_table({times, events, design.weights()});
  const StepData thinned(data.structure, data.link, design, events, risk, job);
  StepLikelihood likelihood(thinned, metric, job);
  likelihood.start_from(start_from_kaplan_meier(thinned, encoding, risk.steady_plateau()));
  const NewtonResult result =
      maximise(likelihood,
               {.max_iterations = 12, .total_weight = metric.total_weight(), .rough = true}, job);
  if (!result.converged) return std::nullopt;

  // A jump is its events over a risk sum, and the risk sum changes slowly: borrow the thinned one.
  const StepParameters& found = likelihood.parameters();
  StepParameters start{found.coefficients, Buffer<double>(data.step_count())};
  std::size_t nearest = 0;
  for (std::size_t k = 0; k < start.jumps.size(); ++k) {
    while (nearest + 1 < risk.size() && risk.time[nearest + 1] <= data.risk->time[k]) ++nearest;
    start.jumps[k] = data.risk->events[k] * found.jumps[nearest] / risk.events[nearest];
  }
  return start;
}

}  // namespace plateau
