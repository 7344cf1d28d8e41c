#include "estimators/parametric/fit.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "design/spells.hpp"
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
  if (!outcomes.expected.empty()) return;
  for (std::size_t i = 0; distribution.is_monotone() && i < outcomes.time.size(); ++i) {
    if (outcomes.event[i] == 0 || outcomes.time[i] <= distribution.knot_times().back()) continue;
    fail(Fault::option, "Option knots ends at ", distribution.knot_times().back(),
         ", but there is an event at ", outcomes.time[i], " or later. Move the last knot later.");
  }
  if (distribution.info().knots != KnotRule::latent_spline) return;
  if (outcomes.upper.empty() && last_event >= distribution.knot_times().back()) {
    fail(Fault::option, "Option knots ends at ", distribution.knot_times().back(),
         ", but latent_spline allows no event from its last "
         "knot on, and there is one at ",
         last_event, ". Move the last knot later.");
  }
}

/// The options that only a fit reads.
struct Wishes {
  std::string fixed;
  std::string start;
  bool profile;
  int max_iterations;
};

class ParametricEngine final : public Engine {
 public:
  ParametricEngine(Request request, Wishes wishes, const Table& data, Job& job)
      : wishes_(std::move(wishes)),
        sample_(draw_sample(data, request.spec, job)),
        ordered_(order(data, request, job)),
        design_(sample_, ordered_.rows, job),
        overview_(look_at(ordered_.outcomes, design_, request, sample_)) {
    const ParametricOutcomes& outcomes = ordered_.outcomes;
    if (!outcomes.expected.empty())
      check_expected_deaths(ordered_.expected_deaths, sample_.event_weight, sample_.warnings);
    std::ranges::copy(ordered_.warnings, std::back_inserter(sample_.warnings));
    if (sample_.outcomes.id != nullptr && sample_.outcomes.entry) count_subjects(data, job);
    Model& model = edit_outline() = std::move(request.model);
    model.encoding = std::move(sample_.encoding);
    model.follow_up = std::ranges::max(outcomes.upper.empty() ? outcomes.time : outcomes.upper);
    const auto latency = std::make_shared<ParametricLatency>(
        request.distribution.place_knots(std::move(overview_.event_times), model.follow_up));
    model.latency = latency;
    form_ = {model.structure, model.link, &latency->distribution()};
    check_last_knot(*form_.distribution, outcomes, overview_.last_event);
    overview_.plan.fixed = parse_coefficient_values(kFixed, wishes_.fixed, model);
    overview_.plan.start = parse_coefficient_values(kStart, wishes_.start, model);
  }

  const Sample& sample() const override { return sample_; }
  const DesignMatrix& design() const override { return design_; }
  std::span<const uint32_t> table_rows() const override { return ordered_.rows; }
  std::span<const double> unit_weights(std::size_t predictor) const override {
    return predictor == 0 && outline().has_cure() && subjects_ > 0 ? first_row_weights_
                                                                   : design_.weights();
  }
  double patients() const override {
    return subjects_ > 0 ? std::reduce(first_row_weights_.begin(), first_row_weights_.end())
                         : sample_.total_weight;
  }

  ParametricPieces pieces() const { return {form_, &ordered_.outcomes, overview_.plan.events}; }

  OrderedOutcomes plain_outcomes(std::string_view user) const override {
    const ParametricOutcomes& outcomes = ordered_.outcomes;
    if (!outcomes.upper.empty() || !outcomes.entry.empty() || !outcomes.expected.empty()) {
      fail(Fault::option, user,
           " cannot be combined with options entry or time_upper, or with background mortality.");
    }
    return {outcomes.time, outcomes.event, design_.weights()};
  }

  FitPoint blank_start() const override {
    const SearchPlan& plan = overview_.plan;
    return {
        blank_values(form_, outline().encoding,
                     form_.distribution->info().starts(plan.events, form_.distribution->knots())[0],
                     std::clamp(plan.plateau, 0.05, 1 - 1e-9))};
  }

  Peak climb(const DesignMatrix& columns, FitPoint start, const Steering& steering,
             Precision precision, Job& job) const override {
    const ParametricLikelihood likelihood(form_, columns, ordered_.outcomes, job);
    Summit summit = climber(likelihood, &steering, precision)
                        .climb(likelihood, std::move(start.coefficients), {});
    summit.result.value += steering.cost(summit.coefficients);
    return {{summit.coefficients}, summit.result, likelihood.row_scores(summit.coefficients)};
  }

  Model fit(const Steering* penalty, Job& job) const override;

  Model model_at(const Peak& peak, Job& job) const override {
    Model model = outline();
    model.coefficients = peak.point.coefficients;
    model.uncertainty = Uncertainty::unknown();
    report(peak.result, {}, model, job);
    return model;
  }

 private:
  void count_subjects(const Table& data, Job& job) {
    const Spells spells = group_spells(sample_);
    Buffer<double> weights(data.row_count(), 0.0);
    for (const Range subject : spells.subjects)
      weights[spells.rows[subject.begin]] = sample_.outcomes.weight_of(spells.rows[subject.begin]);
    first_row_weights_ = gather(weights, ordered_.rows, job);
    subjects_ = spells.subjects.size();
  }

  OrderedSample order(const Table& data, const Request& request, Job& job) const {
    job.report("Preparing", 0.03, 0.06);
    OrderedSample ordered = order_sample(data, sample_, request.expected, job);
    job.report("Preparing", 0.06, 0.15);
    return ordered;
  }

  Climber climber(const ParametricLikelihood& likelihood, const Steering* penalty,
                  Precision precision) const {
    return {likelihood,
            outline().encoding,
            sample_times(*form_.distribution, overview_.plan.events),
            {wishes_.max_iterations, sample_.total_weight, precision},
            penalty};
  }

  void report(const NewtonResult& result, Warnings warnings, Model& model, Job& job) const;

  Wishes wishes_;
  Sample sample_;
  OrderedSample ordered_;
  DesignMatrix design_;
  Overview overview_;
  std::size_t subjects_ = 0;  ///< of start-stop rows
  Buffer<double> first_row_weights_;
  ParametricForm form_{};
};

Model ParametricEngine::fit(const Steering* penalty, Job& job) const {
  SearchPlan plan = overview_.plan;
  if (penalty == nullptr && plan.start.empty())
    plan.rivals = rival_starts(outline(), sample_, design_, plan.plateau, plan.well_followed);
  const ParametricLikelihood likelihood(form_, design_, ordered_.outcomes, job);
  const Climber climbing = climber(likelihood, penalty, Precision::full);
  Summit summit = search(climbing, likelihood, plan);
  if (std::isnan(summit.result.value)) {
    fail(Fault::fit,
         "The likelihood is not finite at any starting point. Check options fixed, start and "
         "knots, and any offsets.");
  }
  if (penalty != nullptr) summit.result.value += penalty->cost(summit.coefficients);

  job.report("Summarising", 0.95);
  Model model = outline();
  model.coefficients = summit.coefficients;
  for (const auto& [index, value] : plan.fixed) model.fixed.push_back(index);
  Covariance covariance = climbing.covariance(summit);
  Warnings warnings;
  const std::size_t clusters =
      sample_.outcomes.cluster == nullptr
          ? 0
          : use_sandwich(likelihood, summit, Clusters::of(sample_, ordered_.rows), covariance,
                         warnings);
  model.uncertainty = {std::move(covariance), {}};
  warn_of_rival(summit.rival_at_infinity, summit.result.value, warnings);
  if (summit.at_bound) {
    warnings.push_back({"at_bound",
                        "The maximum lies on a bound: a probability of 0 or 1 under the identity "
                        "link, or a hazard of 0 in a spline, which is not allowed to rise. "
                        "Standard errors there are only approximate."});
  }
  report(summit.result, std::move(warnings), model, job);
  if (clusters > 0) model.report.statistics.add_cell("clusters", static_cast<double>(clusters));
  if (wishes_.profile) {
    const std::vector<Coefficient> coefficients = list_coefficients(model);
    model.report.profile =
        profile_table(model, coefficients,
                      profile_intervals(climbing, likelihood, summit, plan.fixed, coefficients,
                                        two_sided_z(model.level())));
  }
  return model;
}

void ParametricEngine::report(const NewtonResult& result, Warnings warnings, Model& model,
                              Job& job) const {
  const bool already_warned = !std::isnan(overview_.kaplan_meier) && !overview_.plan.well_followed;
  const bool tail_seen =
      check_fitted_tail(model, model.follow_up, model.has_cure() && !already_warned, warnings);
  const std::size_t unknowns =
      model.coefficients.size() - model.encoding.first_coefficient(model.latency_design());
  if (!result.converged && ordered_.outcomes.upper.empty() &&
      overview_.event_time_count <= unknowns) {
    warnings.push_back(
        {"too_few_event_times",
         concat("The latency has ", unknowns,
                " coefficients, and the events fall at no more distinct times than that. So the "
                "likelihood rises without limit as the curve closes on them. Use latency_model "
                "exponential or cox, or give rounded times as intervals with option time_upper.")});
  }
  report_fit({.sample = &sample_,
              .design = &design_,
              .last_event = overview_.last_event,
              .kaplan_meier = overview_.kaplan_meier,
              .well_followed = tail_seen && !already_warned,
              .result = result,
              .patient_weights = unit_weights(0),
              .patients = patients(),
              .warnings = std::move(warnings)},
             job, model);
  if (subjects_ > 0) model.report.statistics.add_cell("subjects", static_cast<double>(subjects_));
  if (!ordered_.outcomes.expected.empty())
    model.report.statistics.add_cell("expected_events", ordered_.expected_deaths);
}

}  // namespace

ParametricPieces pieces_of(const Engine& engine) {
  return dynamic_cast<const ParametricEngine&>(engine).pieces();
}

std::unique_ptr<Engine> parametric_engine(std::string_view family, const Table& data,
                                          OptionReader& options, Job& job, const Refit& refit,
                                          std::string_view purpose) {
  Request request(family, options, refit);
  request.spec.also_required = request.expected.column_names();
  const bool is_monotone = request.distribution.provisional().is_monotone();

  const bool can_profile = request.spec.outcomes.cluster.empty() && purpose.empty() && !is_monotone;
  Wishes wishes{std::string(purpose.empty() ? options.text(kFixed) : ""),
                std::string(options.text(kStart)), can_profile && options.boolean(kProfile),
                static_cast<int>(options.number(kMaxIterations))};
  options.refuse_unread(
      concat("latency_model ", family, request.model.has_cure() ? "" : " without cure",
             options.is_set(kCluster) && purpose.empty() ? " with clusters" : "", purpose));
  return std::make_unique<ParametricEngine>(std::move(request), std::move(wishes), data, job);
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
