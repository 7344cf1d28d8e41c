#include "estimators/step_baseline/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "estimators/fit_report.hpp"
#include "estimators/step_baseline/start.hpp"
#include "model/step_latency.hpp"
#include "nonparametric/follow_up.hpp"
#include "numerics/sort.hpp"

namespace plateau {
namespace {

/// The steps at which to keep the baseline's uncertainty: all of them if they fit, and otherwise so
/// many that L and its variance both grow by only a few per cent from one to the next.
std::vector<std::size_t> choose_nodes(std::span<const double> cumulative,
                                      const Elimination& elimination) {
  const std::size_t steps = cumulative.size();
  std::vector<std::size_t> nodes(steps < kMaxNodes ? steps + 1 : 1);
  std::iota(nodes.begin(), nodes.end(), std::size_t{0});
  if (steps < kMaxNodes) return nodes;

  const Buffer<double> variances = elimination.baseline_variances();
  const auto size_at = [&](std::size_t k) { return cumulative[k] * variances[k]; };
  // Any two cells in a row span more than `growth`, which bounds their number.
  const double growth = std::pow(size_at(steps - 1) / size_at(0), 2.0 / (kMaxNodes - 4));
  double at_last_node = 0;
  for (std::size_t k = 0; k + 1 < steps && nodes.size() + 1 < kMaxNodes; ++k) {
    if (size_at(k + 1) > growth * at_last_node) {
      nodes.push_back(k + 1);
      at_last_node = size_at(k);
    }
  }
  nodes.push_back(steps);
  return nodes;
}

void store_estimates(const StepData& data, const Metric& metric, const NewtonResult& result,
                     StepLikelihood& likelihood, Model& model) {
  const StepParameters& found = likelihood.parameters();
  StepLatency::Steps steps{.times = {data.risk->time.begin(), data.risk->time.end()},
                           .cumulative = std::vector<double>(found.jumps.size()),
                           .nodes = {},
                           .zero_tail = data.has_cure()};
  std::partial_sum(found.jumps.begin(), found.jumps.end(), steps.cumulative.begin());
  const std::vector<std::size_t> nodes = choose_nodes(steps.cumulative, likelihood.elimination());
  steps.nodes.assign(nodes.begin(), nodes.end());

  model.coefficients = found.coefficients;
  model.uncertainty = {metric.covariance(likelihood.profile_information(), result.ran_off),
                       likelihood.elimination().baseline_noise(nodes)};
  model.latency = std::make_shared<StepLatency>(std::move(steps));
}

/// Without a good plateau the likelihood can have several maxima, so before accepting one at
/// infinity, climb from a low and a high cure fraction as well. Leaves `likelihood` at the best.
NewtonResult try_other_starts(const StepData& data, const Encoding& encoding,
                              const NewtonSettings& settings, NewtonResult best,
                              StepLikelihood& likelihood, Job& job) {
  StepParameters best_parameters = likelihood.parameters();
  for (const double plateau : {0.0, (1 + 3 * data.risk->steady_plateau()) / 4}) {
    likelihood.start_from(start_from_kaplan_meier(data, encoding, plateau));
    const NewtonResult result = maximise(likelihood, settings, job);
    if (is_better(result, best)) {
      best = result;
      best_parameters = likelihood.parameters();
    }
  }
  likelihood.start_from(std::move(best_parameters));
  if (!std::isnan(likelihood.try_step(0))) likelihood.accept_and_plan();
  return best;
}

/// Cox's partial log-likelihood is the full one, at Breslow's baseline, less sum d (log d - 1).
double partial_log_likelihood(double full, const RiskTable& risk, const BlockKernels& kernels) {
  return full - kernels.sum_of_logs(risk.events.data(), risk.events.data(), risk.size()) +
         std::reduce(risk.events.begin(), risk.events.end());
}

}  // namespace

Model fit_step_baseline(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  Model model;
  SampleSpec spec = read_common_options(options, model, refit);
  spec.designs.back().baseline_is_intercept = true;
  if (model.structure == Structure::nonmixture) {
    fail(Fault::option, "Option structure cannot be nonmixture with latency_model cox.");
  }
  if (model.link == Link::identity)
    fail(Fault::option, "Option link cannot be identity with latency_model cox.");
  if (options.is_set(kCluster) && spec.outcomes.cluster.empty()) {
    fail(Fault::option,
         "Option cluster needs option bootstrap, such as 1000, with latency_model cox.");
  }
  const auto max_iterations = static_cast<int>(options.number(kMaxIterations));
  options.refuse_unread(model.has_cure() ? "the Cox mixture cure model"
                                         : "the Cox model without cure");

  Sample sample = draw_sample(data, spec, job);
  job.report("Preparing", 0.03);
  const SortedRows sorted = sort_rows(sample.rows, sample.outcomes.time.values(), job);
  job.report("Preparing", 0.06, 0.15);
  const DesignMatrix design(sample, sorted.rows, job);
  const Buffer<double> event = gather(sample.outcomes.event, sorted.rows, job);
  const OrderedOutcomes outcomes{sorted.values, event, design.weights()};
  const RiskTable risk = make_risk_table(outcomes);
  const bool well_followed = !model.has_cure() || check_follow_up(outcomes, risk, sample.warnings);
  check_ties(risk, "Breslow's rule for ties then pulls hazard ratios towards 1.", sample.warnings);

  const StepData steps(model.structure, model.link, design, event, risk, job);
  const Metric metric(design.gram(Matrix::identity(design.predictors().size())),
                      sample.total_weight);
  StepLikelihood likelihood(steps, metric, job);
  const NewtonSettings settings{.max_iterations = max_iterations,
                                .total_weight = sample.total_weight};
  std::optional<StepParameters> start =
      start_from_thinned_fit(steps, sorted.values, sample.encoding, metric, job);
  likelihood.start_from(
      start ? std::move(*start)
            : start_from_kaplan_meier(steps, sample.encoding, risk.steady_plateau()));
  NewtonResult result = maximise(likelihood, settings, job);
  if (!well_followed &&
      (!result.converged || metric.has_flat_directions(likelihood.profile_information()))) {
    result = try_other_starts(steps, sample.encoding, settings, result, likelihood, job);
  }
  if (std::isnan(result.value)) {
    fail(Fault::fit,
         "The likelihood cannot be computed at the starting values. Check the offsets "
         "and weights for extreme values.");
  }

  job.report("Summarising", 0.95);
  model.encoding = std::move(sample.encoding);
  model.follow_up = sorted.values.back();
  store_estimates(steps, metric, result, likelihood, model);
  report_fit({.sample = &sample,
              .design = &design,
              .last_event = risk.time.back(),
              .kaplan_meier = risk.survival.back(),
              .well_followed = well_followed,
              .result = result},
             job, model);
  model.report.statistics.add_cell("ties", "breslow");
  if (!model.has_cure()) {
    model.report.statistics.add_cell("partial_loglik",
                                     partial_log_likelihood(result.value, risk, design.kernels()));
  }
  return model;
}

}  // namespace plateau
