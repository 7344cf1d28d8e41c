#include "estimators/parametric/fit.hpp"

#include <cmath>
#include <utility>

#include "estimators/fit_report.hpp"
#include "estimators/parametric/inference.hpp"
#include "estimators/parametric/profile.hpp"
#include "estimators/parametric/search.hpp"
#include "estimators/parametric/setup.hpp"
#include "model/parametric_latency.hpp"
#include "nonparametric/follow_up.hpp"

namespace plateau {
namespace {

/// All that the options say before the data are seen.
struct Request {
  Model model;
  SampleSpec spec;
  DistributionSpec distribution;
  ExpectedSource expected;

  Request(std::string_view family, OptionReader& options)
      : spec(read_common_options(options, model)),
        distribution(family, options),
        expected(ExpectedSource::read(options)) {
    spec.outcomes.read_extensions(options);
    add_parameter_designs(distribution.provisional(), model.structure, options, spec);
    model.life_table = expected.table;
  }
};

/// A first look at the data, by Kaplan-Meier on each row's middle time.
struct Overview {
  SearchPlan plan = {};
  std::vector<WeightedValue> event_times = {};  ///< only if knots are to be placed
  double last_event = 0;
  double kaplan_meier = kMissing;
};

EventTimes log_moments(const RiskTable& risk, double event_weight) {
  // A thousand evenly spaced event times are plenty for a start.
  double sum = 0;
  double squares = 0;
  double count = 0;
  double passed = 0;
  const double spacing = event_weight / 1000;
  for (std::size_t k = 0; k < risk.size(); ++k) {
    passed += risk.events[k];
    if (passed < (count + 0.5) * spacing) continue;
    const double copies = std::round(passed / spacing) - count;
    const double log_time = std::log(risk.time[k]);
    sum += copies * log_time;
    squares += copies * log_time * log_time;
    count += copies;
  }
  const double mean = sum / count;
  return {mean, std::sqrt(std::max(0.01, squares / count - mean * mean))};
}

Overview look_at(const ParametricOutcomes& outcomes, const DesignMatrix& design,
                 const Request& request, Sample& sample) {
  Buffer<double> middles(outcomes.upper.size());
  for (std::size_t i = 0; i < middles.size(); ++i) middles[i] = outcomes.middle(i);
  const OrderedOutcomes rows{middles.empty() ? outcomes.time : middles, outcomes.event,
                             design.weights()};
  const RiskTable risk = make_risk_table(rows);

  Overview overview{.last_event = risk.time.back()};
  overview.plan.events = log_moments(risk, sample.event_weight);
  overview.plan.plateau = risk.steady_plateau();
  for (std::size_t k = 0; request.distribution.needs_data() && k < risk.size(); ++k) {
    overview.event_times.push_back({risk.time[k], risk.events[k]});
  }
  if (outcomes.upper.empty()) {
    check_ties(risk,
               "The model takes them as exact; option time_upper would treat them as intervals.",
               sample.warnings);
  }
  // With these, the plain curve says little about cure, and only the fitted one can be judged.
  const bool plain = outcomes.upper.empty() && outcomes.entry.empty() && outcomes.expected.empty();
  if (plain) overview.kaplan_meier = risk.survival.back();
  overview.plan.well_followed =
      plain && (!request.model.has_cure() || check_follow_up(rows, risk, sample.warnings));
  return overview;
}

/// Times spread over the range in which the distribution's parameters act.
std::vector<double> sample_times(const Distribution& distribution, const EventTimes& events) {
  std::vector<double> times;
  const Knots knots = distribution.knots();
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    if (!distribution.is_spline())
      times.push_back(std::exp(events.mean + (3 * share - 2) * events.deviation));
    for (std::size_t k = 1; distribution.is_spline() && k < knots.size(); ++k) {
      times.push_back(std::exp(std::lerp(knots[k - 1], knots[k], share)));
    }
  }
  return times;
}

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

Table profile_table(const Model& model, const std::vector<Coefficient>& coefficients,
                    const std::vector<Interval>& intervals) {
  std::vector<std::pair<Coefficient, Interval>> rows;
  for (std::size_t j = 0; j < intervals.size(); ++j)
    rows.emplace_back(coefficients[j], intervals[j]);
  if (model.has_cure() && model.encoding.designs[0].inputs.empty() &&
      is_intercept(model.encoding, 0)) {
    const auto cure = [&](double predictor) { return cure_probability(model.link, predictor); };
    rows.emplace_back(Coefficient{.part = "overall",
                                  .term = "cure",
                                  .scale = "",
                                  .estimate = cure(coefficients[0].estimate)},
                      Interval{cure(intervals[0].upper), cure(intervals[0].lower)});
  }
  Table table;
  table.add(column_of("part", rows, [](const auto& row) { return row.first.part; }));
  table.add(column_of("term", rows, [](const auto& row) { return row.first.term; }));
  table.add(column_of("estimate", rows, [](const auto& row) { return row.first.estimate; }));
  table.add(column_of("lower", rows, [](const auto& row) { return row.second.lower; }));
  table.add(column_of("upper", rows, [](const auto& row) { return row.second.upper; }));
  return table;
}

void store_fixed(const CoefficientValues& fixed, Model& model) {
  for (const auto& [index, value] : fixed) model.fixed.push_back(index);
}

}  // namespace

Model fit_parametric(std::string_view family, const Table& data, OptionReader& options, Job& job) {
  Request request(family, options);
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
  store_fixed(plan.fixed, model);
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

Model specify_parametric(std::string_view family, const Table& covariates, OptionReader& options,
                         Job& job) {
  Request request(family, options);
  Model& model = request.model;
  const std::string_view fixed_text = options.text(kFixed);
  options.refuse_unread("a specified model");
  if (request.distribution.needs_data())
    fail(Fault::option, "To specify latency_model ", family, ", give option knots.");
  Table one_row;
  one_row.add_cell("row", 1);
  model.encoding =
      learn_encoding(covariates.columns().empty() ? one_row : covariates, request.spec, job);
  for (Input& input : model.encoding.inputs) {
    input.minimum = -kMaxMagnitude;
    input.maximum = kMaxMagnitude;
  }
  model.latency = std::make_shared<ParametricLatency>(request.distribution.provisional());
  model.follow_up = kInfinity;

  const CoefficientValues given = parse_coefficient_values(kFixed, fixed_text, model);
  std::vector<double> values;
  std::vector<std::string> missing;
  for (const std::string& name : coefficient_names(model.encoding)) {
    const auto found = given.find(values.size());
    if (found == given.end()) missing.push_back(name);
    values.push_back(found == given.end() ? 0 : found->second);
  }
  if (!missing.empty())
    fail(Fault::option, "To specify a model, option fixed must also give ", join(missing, 30), ".");
  return with_coefficients(model, values);
}

Table likelihood_table(const Model& model, const Table& data, const Options& options) {
  const Distribution& distribution = require_distribution(model, "The likelihood at a point");
  OptionReader reader(options);
  reader.inherit(model.report.settings);
  Job job(reader);
  const ExpectedSource expected = ExpectedSource::read(reader, model.life_table);
  SampleSpec spec{OutcomeSpec::read(reader), {}, {}, expected.column_names()};
  spec.outcomes.read_extensions(reader);
  reader.refuse_unread("the likelihood of a model");

  const Sample sample = draw_sample(data, spec, model.encoding, job);
  const OrderedSample ordered = order_sample(data, sample, expected, job);
  const DesignMatrix design(sample, ordered.rows, DesignMatrix::AsEncoded(), job);
  NewtonSystem system;
  const double value = ParametricLikelihood({model.structure, model.link, &distribution}, design,
                                            ordered.outcomes, job)
                           .evaluate(model.coefficients, 0, system);

  // The inverse of the uncentring map only changes the sign of the centres.
  Matrix centring = uncentring(model.encoding);
  for (double& entry : centring.values()) entry = -entry;
  std::vector<double> score;
  for (std::size_t j = 0; j < centring.rows(); ++j) {
    centring(j, j) = 1;
    score.push_back(dot(centring.column(j), system.gradient));
  }
  Matrix hessian = congruent(transposed(centring), system.information);
  for (double& entry : hessian.values()) entry = -entry;

  const std::vector<Coefficient> coefficients = list_coefficients(model);
  Table table = terms_table(coefficients);
  table.add(column_of("value", coefficients, &Coefficient::estimate));
  table.add(number_column("loglik", std::vector<double>(score.size(), value)));
  table.add(number_column("score", score));
  add_coefficient_columns(model.encoding, hessian, table);
  return table;
}

}  // namespace plateau
