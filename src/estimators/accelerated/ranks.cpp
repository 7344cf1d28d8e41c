#include <numeric>

#include "estimators/accelerated/estimate.hpp"
#include "estimators/accelerated/gehan.hpp"
#include "estimators/step_baseline/start.hpp"

namespace plateau {
namespace {

// In standard errors.
constexpr double kSettledMove = 1e-4;

/// The corner is rounded over the errors' deviation, divided by four times the patients up to this
/// many. That moves the estimate by a small fraction of its standard error.
constexpr double kMostResolved = 250;

/// Given the slopes, EM's other steps are those of a Cox mixture with no latency covariates, whose
/// times are the residuals. So Newton's method finds their fixed point at once. Returns each row's
/// weight times its chance of being uncured.
Buffer<double> fit_residuals(const AftRows& rows, const StepForm& form, const Encoding& encoding,
                             AftEstimate& estimate) {
  Job& job = rows.job();
  const Residuals sorted = rows.residuals(estimate.slopes);
  const RiskTable risk = sorted.risk_table();
  const DesignMatrix reordered(rows.design(), sorted.rows, sorted.weight, job);
  std::vector<PredictorColumns> predictors = reordered.predictors();
  predictors.back() = {};
  const DesignMatrix design(reordered, predictors);
  const double total = std::reduce(sorted.weight.begin(), sorted.weight.end());
  const Unpenalised steering(Metric(design.gram(), total));
  StepLikelihood likelihood(StepData(form, design, sorted.event, risk, job), steering, false, job);
  FitPoint start = start_from_kaplan_meier(form, risk, encoding, risk.steady_plateau());
  start.coefficients.resize(design.coefficient_count());
  if (estimate.result.converged && !estimate.result.ran_off)
    start.coefficients = estimate.incidence;
  likelihood.start_from(std::move(start));
  estimate.result = maximise(likelihood, {200, total}, job);
  if (std::isnan(estimate.result.value))
    fail(Fault::fit,
         "The likelihood cannot be computed. Check the offsets and weights for extreme values.");
  estimate.incidence = likelihood.point().coefficients;
  estimate.incidence_only =
      steering.metric().covariance(likelihood.profile_information(), estimate.result.ran_off);

  StepBaseline& baseline = estimate.baseline = {{risk.time.begin(), risk.time.end()},
                                                std::vector<double>(risk.size()),
                                                {},
                                                form.has_cure() ? Beyond::zero : Beyond::flat};
  std::partial_sum(likelihood.point().jumps.begin(), likelihood.point().jumps.end(),
                   baseline.cumulative.begin());
  const HeldPredictors incidence(design, estimate.incidence, 1);
  Buffer<double> weights(sorted.rows.size());
  for (std::size_t i = 0, passed = 0; i < weights.size(); ++i) {
    while (passed < risk.size() && risk.time[passed] <= sorted.values[i]) ++passed;
    double chance = 1;
    if (form.has_cure() && sorted.event[i] == 0) {
      const double cure = cure_probability(form.link, incidence.values(0)[i]);
      const double to_come =
          i >= risk.plateau_row
              ? 0
              : (1 - cure) * std::exp(passed == 0 ? 0 : -baseline.cumulative[passed - 1]);
      chance = to_come > 0 ? to_come / (to_come + cure) : 0;
    }
    weights[sorted.rows[i]] = sorted.weight[i] * chance;
  }
  for (double& time : baseline.times) time += sorted.least;
  return weights;
}

}  // namespace

AftEstimate estimate_by_ranks(const AftRows& rows, const StepForm& form, const Encoding& encoding,
                              int max_iterations) {
  const std::span<const double> all = rows.design().weights();
  const double final_width =
      rows.deviation() / (4 * std::clamp(std::reduce(all.begin(), all.end()), 10.0, kMostResolved));
  AftEstimate estimate{{}, rows.least_squares()};
  std::vector<double> move_before(estimate.slopes.size());
  double width = rows.deviation();
  int iterations = 0;
  bool settled = false;
  for (;; ++iterations) {
    const Job::Part part(rows.job(), static_cast<std::size_t>(std::min(iterations, 19)), 20);
    const Buffer<double> weights = fit_residuals(rows, form, encoding, estimate);
    if (settled || iterations == max_iterations) break;
    std::vector<double> move =
        GehanLoss(rows, weights).minimise(estimate.slopes, width, final_width);
    add_scaled(move, -1, estimate.slopes);
    const double length = rows.length_in_errors(move);
    // The weights jump when two residuals change places, so the steps can go round in a small
    // circle. One that undoes much of the last shows that, and the middle is as good as any point.
    add_scaled(move_before, 1, move);
    const bool circles = iterations >= 5 && rows.length_in_errors(move_before) < length;
    add_scaled(estimate.slopes, circles ? 0.5 : 1, move);
    settled = length < kSettledMove || circles || !form.has_cure();
    width = length * rows.deviation() / 16;
    move_before = std::move(move);
  }
  estimate.result = {kMissing, iterations, settled && estimate.result.converged,
                     estimate.result.ran_off};
  return estimate;
}

}  // namespace plateau
