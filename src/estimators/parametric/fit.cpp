#include "estimators/parametric/fit.hpp"

#include <cmath>
#include <utility>

#include "estimators/fit_report.hpp"
#include "estimators/parametric/inference.hpp"
#include "estimators/parametric/overview.hpp"
#include "estimators/parametric/profile.hpp"
#include "estimators/parametric/request.hpp"
#include "model/parametric_latency.hpp"

namespace plateau {
namespace {

void check_last_knot(const Distribution& distribution, const ParametricOutcomes& outcomes,
                     double last_event) {
  if (distribution.info().knots != KnotRule::latent_spline || !outcomes.expected.empty()) return;
  if (outcomes.upper.empty() && last_event >= distribution.knot_times().back()) {
    fail(Fault::option, "Option knots ends at ", distribution.knot_times().back(),
         ", but latent_spline allows no event from its last "
         "knot on, and there is one at ",
         last_event, ". Move the last knot later.");
  }
}

}  // namespace

Model fit_parametric(std::string_view family, const Table& data, OptionReader& options, Job& job,
                     const Refit& refit) {
  Request request(family, options, refit);
  Model& model = request.model;
  request.spec.also_required = request.expected.column_names();
  const std::string_view fixed_text = options.text(kFixed);
  const std::string_view start_text = options.text(kStart);
  const bool profile = request.spec.outcomes.cluster.empty() && options.boolean(kProfile);
  const auto max_iterations = static_cast<int>(options.number(kMaxIterations));
  options.refuse_unread(concat("latency_model ", family, model.has_cure() ? "" : " without cure",
                               options.is_set(kCluster) ? " with clusters" : ""));

  Sample sample = draw_sample(data, request.spec, job);
  job.report("Preparing", 0.03, 0.06);
  const OrderedSample ordered = order_sample(data, sample, request.expected, job);
  const ParametricOutcomes& outcomes = ordered.outcomes;
  job.report("Preparing", 0.06, 0.15);
  const DesignMatrix design(sample, ordered.rows, job);
  Overview overview = look_at(outcomes, design, request, sample);
  if (!outcomes.expected.empty())
    check_expected_deaths(ordered.expected_deaths, sample.event_weight, sample.warnings);
  sample.warnings.insert(sample.warnings.end(), ordered.warnings.begin(), ordered.warnings.end());
  model.encoding = std::move(sample.encoding);
  model.follow_up = std::ranges::max(outcomes.upper.empty() ? outcomes.time : outcomes.upper);
  const auto latency = std::make_shared<ParametricLatency>(
      request.distribution.place_knots(std::move(overview.event_times), model.follow_up));
  model.latency = latency;
  const Distribution& distribution = latency->distribution();
  check_last_knot(distribution, outcomes, overview.last_event);

  SearchPlan& plan = overview.plan;
  plan.fixed = parse_coefficient_values(kFixed, fixed_text, model);
  plan.start = parse_coefficient_values(kStart, start_text, model);
  const ParametricLikelihood likelihood({model.structure, model.link, &distribution}, design,
                                        outcomes, job);
  const Climber climber(likelihood, model.encoding, sample_times(distribution, plan.events),
                        {.max_iterations = max_iterations, .total_weight = sample.total_weight});
  const Summit summit = search(climber, likelihood, plan);
  if (std::isnan(summit.result.value)) {
    fail(Fault::fit,
         "The likelihood is not finite at any starting point. Check options fixed and start, and "
         "any offsets.");
  }

  job.report("Summarising", 0.95);
  model.coefficients = summit.coefficients;
  for (const auto& [index, value] : plan.fixed) model.fixed.push_back(index);
  Covariance covariance = climber.covariance(summit);
  const Column* cluster = sample.outcomes.cluster;
  const std::size_t clusters =
      cluster == nullptr
          ? 0
          : use_sandwich(likelihood, summit, *cluster, ordered.rows, covariance, sample.warnings);
  model.uncertainty = {std::move(covariance), {}};
  const bool already_warned = !std::isnan(overview.kaplan_meier) && !plan.well_followed;
  const bool tail_seen = check_fitted_tail(model, model.follow_up,
                                           model.has_cure() && !already_warned, sample.warnings);
  if (summit.at_bound) {
    sample.warnings.push_back(
        {"at_bound",
         "The maximum lies on a bound: a probability of 0 or 1 under the identity link, or a "
         "hazard of 0 in "
         "a spline, which is not allowed to rise. Standard errors there are only approximate."});
  }
  report_fit({.sample = &sample,
              .design = &design,
              .last_event = overview.last_event,
              .kaplan_meier = overview.kaplan_meier,
              .well_followed = tail_seen && !already_warned,
              .result = summit.result},
             job, model);
  if (clusters > 0) model.report.statistics.add_cell("clusters", static_cast<double>(clusters));
  if (!outcomes.expected.empty())
    model.report.statistics.add_cell("expected_events", ordered.expected_deaths);
  if (profile) {
    const std::vector<Coefficient> coefficients = list_coefficients(model);
    model.report.profile =
        profile_table(model, coefficients,
                      profile_intervals(climber, likelihood, summit, plan.fixed, coefficients,
                                        two_sided_z(model.level())));
  }
  return std::move(model);
}

Buffer<uint32_t> parametric_rows(std::string_view family, const Table& data, OptionReader& options,
                                 Job& job) {
  Request request(family, options);
  request.spec.also_required = request.expected.column_names();
  const Sample sample = draw_sample(data, request.spec, job);
  order_sample(data, sample, request.expected,
               job);  // for its checks, while row numbers are the user's
  return sample.rows;
}

}  // namespace plateau
