#include "estimators/step_baseline/start.hpp"

#include <algorithm>

namespace plateau {

StepParameters start_from_kaplan_meier(const StepData& data, const Encoding& encoding, double plateau) {
  const RiskTable& risk = *data.risk;
  StepParameters start{std::vector<double>(encoding.coefficient_count()), Buffer<double>(risk.size())};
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

}  // namespace plateau
