#include "estimators/step_baseline/start.hpp"

#include <algorithm>

#include "design/thinning.hpp"

namespace plateau {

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
  std::optional<ThinnedRows> kept = thin(*data.design, data.event);
  if (!kept) return std::nullopt;
  const DesignMatrix design(*data.design, kept->rows, std::move(kept->weights), job);
  const Buffer<double> times = gather(time, kept->rows, job);
  const Buffer<double> events = gather(data.event, kept->rows, job);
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
