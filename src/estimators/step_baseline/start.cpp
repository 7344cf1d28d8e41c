#include "estimators/step_baseline/start.hpp"

#include <algorithm>
#include <numeric>

#include "design/thinning.hpp"

namespace plateau {
namespace {

/// Breslow's estimate, counting each censored row by its chance of being uncured.
Buffer<double> mixture_hazards(const RiskTable& risk, double cure, double plateau) {
  Buffer<double> jumps(risk.size());
  double uncured_at_risk = 0;
  for (std::size_t k = risk.size(); k-- > 0;) {
    const double later = k + 1 < risk.size() ? risk.at_risk[k + 1] : 0;
    const double censored = std::max(0.0, risk.at_risk[k] - later - risk.events[k]);
    const double uncured = (1 - cure) * std::max(0.0, risk.survival[k] - plateau);
    const double chance = cure > 0 ? uncured / (uncured + cure * (1 - plateau)) : 1;
    uncured_at_risk += risk.events[k] + censored * chance;
    jumps[k] = risk.events[k] / uncured_at_risk;
  }
  return jumps;
}

/// From the jumps of a distribution function, up to a constant, to those of its cumulative hazard.
void masses_to_hazards(std::span<double> jumps) {
  double later = jumps.back();  // so that the last jump is finite
  for (std::size_t k = jumps.size(); k-- > 0;) {
    const double mass = std::exchange(jumps[k], std::log1p(jumps[k] / later));
    later += mass;
  }
}

void hazards_to_odds(std::span<double> jumps) {
  double cumulative = 0;
  for (double& jump : jumps) {
    const double hazard = std::exchange(jump, std::exp(cumulative) * std::expm1(jump));
    cumulative += hazard;
  }
}

}  // namespace

std::vector<double> blank_coefficients(const StepForm& form, const Encoding& encoding,
                                       double cure) {
  std::vector<double> coefficients(encoding.coefficient_count());
  const std::vector<DesignColumn>& incidence = encoding.designs[0].columns;
  if (form.has_cure() && !incidence.empty() && incidence[0].is_intercept())
    coefficients[0] = predictor_for_cure(form.link, std::clamp(cure, 0.02, 1 - 1e-12));
  return coefficients;
}

FitPoint start_from_kaplan_meier(const StepForm& form, const RiskTable& risk,
                                 const Encoding& encoding, double plateau) {
  const bool is_mixture = form.structure == Structure::mixture;
  Buffer<double> jumps =
      mixture_hazards(risk, is_mixture ? std::clamp(plateau, 0.02, 1 - 1e-12) : 0, plateau);
  if (form.structure == Structure::nonmixture) {
    // Those are the population's hazards, which add up to -log(cure).
    plateau = std::exp(-std::reduce(jumps.begin(), jumps.end())) * (plateau + 0.01) /
              (risk.steady_plateau() + 0.01);
    if (form.transformation != Transformation::promotion) masses_to_hazards(jumps);
  }
  if (form.transformation == Transformation::proportional_odds ||
      form.transformation == Transformation::gamma_frailty)
    hazards_to_odds(jumps);
  return {blank_coefficients(form, encoding, plateau), std::move(jumps)};
}

bool climb_roughly(BaselineLikelihood& likelihood, FitPoint start, const Unpenalised& steering,
                   Job& job) {
  likelihood.start_from(std::move(start));
  return maximise(likelihood,
                  {.max_iterations = 20,
                   .total_weight = steering.metric().total_weight(),
                   .precision = Precision::rough},
                  job)
      .converged;
}

std::optional<FitPoint> start_from_thinned_fit(const StepForm& form, const DesignMatrix& design,
                                               const OrderedOutcomes& rows, const RiskTable& risk,
                                               const Encoding& encoding,
                                               const Unpenalised& steering, Job& job) {
  std::optional<ThinnedRows> kept = thin(design, rows.event);
  if (!kept) return std::nullopt;
  const DesignMatrix few(design, kept->rows, std::move(kept->weights), job);
  const Buffer<double> times = gather(rows.time, kept->rows, job);
  Buffer<double> events = gather(rows.event, kept->rows, job);
  const RiskTable steps = make_risk_table({times, events, few.weights()});
  StepLikelihood likelihood(StepData(form, few, events, steps, job), steering, false, job);
  if (!climb_roughly(likelihood,
                     start_from_kaplan_meier(form, steps, encoding, steps.steady_plateau()),
                     steering, job))
    return std::nullopt;

  // A jump is its events over a risk sum, and the risk sum changes slowly: borrow the thinned one.
  const FitPoint& found = likelihood.point();
  FitPoint start{found.coefficients, Buffer<double>(risk.size())};
  std::size_t nearest = 0;
  for (std::size_t k = 0; k < start.jumps.size(); ++k) {
    while (nearest + 1 < steps.size() && steps.time[nearest + 1] <= risk.time[k]) ++nearest;
    start.jumps[k] = risk.events[k] * found.jumps[nearest] / steps.events[nearest];
  }
  return start;
}

}  // namespace plateau
