#include "estimators/step_baseline/engine.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "estimators/fit_report.hpp"
#include "estimators/named_values.hpp"
#include "estimators/rivals.hpp"
#include "estimators/step_baseline/sorted_engine.hpp"
#include "estimators/step_baseline/spell_engine.hpp"
#include "estimators/step_baseline/storing.hpp"

namespace plateau {

void StepEngine::complete(const RiskTable& risk, double follow_up, bool well_followed) {
  overview_ = {risk.time.back(), risk.survival.back(), risk.steady_plateau(), well_followed};
  Model& model = edit_outline();
  model = std::move(request_.model);
  model.encoding = std::move(sample_.encoding);
  model.follow_up = follow_up;
}

double StepEngine::partial_log_likelihood(double full, std::span<const double> events) const {
  return full - design().kernels().sum_of_logs(events.data(), events.data(), events.size()) +
         std::reduce(events.begin(), events.end());
}

Peak StepEngine::climb(const DesignMatrix& columns, FitPoint start, const Steering& steering,
                       Precision precision, Job& job) const {
  const std::unique_ptr<BaselineLikelihood> problem = likelihood(columns, steering, true, job);
  problem->start_from(std::move(start));
  Peak peak{.point = {}, .result = maximise(*problem, settings(precision), job)};
  peak.point = problem->point();
  peak.result.value += steering.cost(peak.point.coefficients);
  peak.scores = problem->take_row_scores();
  return peak;
}

FitPoint StepEngine::first_start(const Unpenalised& plain, Job& job) const {
  if (request_.start.empty()) {
    std::optional<FitPoint> close = close_start(plain, job);
    return close ? std::move(*close) : blank_start();
  }
  FitPoint start = blank_start();
  assign_coefficients(outline().encoding,
                      parse_coefficient_values(kStart, request_.start, outline()),
                      start.coefficients);
  return profile(std::move(start), Precision::close, job).point;
}

// The two predictors nearly cancel for a column that is in both, which leaves a long ridge with
// room for more than one maximum. Large data curve it enough to need no second look.
std::vector<FitPoint> StepEngine::starts_along_ridges(Job& job) const {
  constexpr std::size_t kMostCells = 100'000;
  std::vector<FitPoint> starts;
  if (!has_second_predictor(request_.form.transformation) ||
      design().row_count() * design().coefficient_count() > kMostCells)
    return starts;
  const Encoding& encoding = outline().encoding;
  const std::size_t latency = outline().latency_design();
  const std::vector<DesignColumn>& seconds = encoding.designs[latency + 1].columns;
  for (std::size_t j = 0; j < encoding.designs[latency].columns.size(); ++j) {
    const auto twin =
        std::ranges::find(seconds, encoding.designs[latency].columns[j].name, &DesignColumn::name);
    if (twin == seconds.end()) continue;
    const double size = design().kernels().largest_magnitude(
        design().predictors()[latency].columns[j], design().row_count());
    for (const double shift : {-2 / size, 2 / size}) {
      FitPoint start = blank_start();
      start.coefficients[encoding.first_coefficient(latency) + j] += shift;
      start.coefficients[encoding.first_coefficient(latency + 1) +
                         static_cast<std::size_t>(twin - seconds.begin())] += shift;
      starts.push_back(profile(std::move(start), Precision::close, job).point);
    }
  }
  return starts;
}

/// Leaves `likelihood` at the best.
NewtonResult StepEngine::try_starts(std::vector<FitPoint> starts, NewtonResult best,
                                    BaselineLikelihood& likelihood, Job& job) const {
  if (starts.empty()) return best;
  FitPoint best_point = likelihood.point();
  for (FitPoint& start : starts) {
    likelihood.start_from(std::move(start));
    const NewtonResult result = maximise(likelihood, settings(Precision::full), job);
    if (is_better(result, best)) {
      best = result;
      best_point = likelihood.point();
    }
  }
  likelihood.start_from(std::move(best_point));
  if (!std::isnan(likelihood.try_step(0))) likelihood.accept_and_plan();
  return best;
}

/// See rivals.hpp. Leaves `likelihood` at the best.
NewtonResult StepEngine::challenge(NewtonResult best, BaselineLikelihood& likelihood,
                                   const Unpenalised& plain, Warnings& warnings, Job& job) const {
  const auto is_clear = [&](const NewtonResult& result, const BaselineLikelihood& at) {
    return result.converged && !result.ran_off &&
           !plain.metric().has_flat_directions(at.profile_information());
  };
  double at_infinity = -kInfinity;
  for (const auto& [cure, slopes] : rival_starts(
           outline(), sample_, design(), overview_.steady_plateau, overview_.well_followed)) {
    FitPoint start = start_from_plateau(cure);
    add_scaled(start.coefficients, 1, slopes);
    const std::unique_ptr<BaselineLikelihood> rival = this->likelihood(design(), plain, false, job);
    rival->start_from(std::move(start));
    const auto climb_with = [&](const NewtonSettings& limits) {
      rival->start_from(rival->point());
      return unless_it_fails([&] { return maximise(*rival, limits, job); })
          .value_or(NewtonResult{kMissing});
    };
    const NewtonResult glimpse = climb_with(hurried(settings(Precision::full)));
    if (!passes(glimpse, best)) continue;
    const NewtonResult result = climb_with(settings(Precision::full));
    if (is_clear(result, *rival)) {
      best = try_starts({rival->point()}, best, likelihood, job);
      best.iterations = glimpse.iterations + result.iterations;
    } else {
      at_infinity = std::max(at_infinity, result.value);
    }
  }
  if (at_infinity > best.value && is_clear(best, likelihood))
    warn_of_rival(at_infinity, best.value, warnings);
  return best;
}

Model StepEngine::fit(const Steering* penalty, Job& job) const {
  const Unpenalised plain(Metric(design().gram(), sample_.total_weight));
  const Steering& steering = penalty != nullptr ? *penalty : plain;
  const std::unique_ptr<BaselineLikelihood> problem = likelihood(design(), steering, false, job);
  problem->start_from(first_start(plain, job));
  NewtonResult result = maximise(*problem, settings(Precision::full), job);
  if (!overview_.well_followed && request_.start.empty() &&
      (!result.converged || plain.metric().has_flat_directions(problem->profile_information()))) {
    // Without a good plateau there can be several maxima, so before accepting one at infinity,
    // climb from a low and a high cure fraction as well.
    result = try_starts(
        {start_from_plateau(0), start_from_plateau((1 + 3 * overview_.steady_plateau) / 4)}, result,
        *problem, job);
  }
  if (request_.start.empty()) result = try_starts(starts_along_ridges(job), result, *problem, job);
  if (std::isnan(result.value)) {
    fail(Fault::fit,
         "The likelihood cannot be computed at the starting values. Check option start, the "
         "offsets and the weights for extreme values.");
  }

  Warnings warnings;
  if (request_.start.empty() && penalty == nullptr)
    result = challenge(result, *problem, plain, warnings, job);

  job.report("Summarising", 0.95);
  Model model = outline();
  BaselineNoise noise = store_baselines(request_.form.transformation, blank_baselines(),
                                        problem->point().jumps, problem.get(), model);
  model.uncertainty = {plain.metric().covariance(problem->profile_information(), result.ran_off),
                       std::move(noise)};
  result.value += steering.cost(problem->point().coefficients);
  report({problem->point(), result}, std::move(warnings), model, job);
  return model;
}

Model StepEngine::model_at(const Peak& peak, Job& job) const {
  Model model = outline();
  store_baselines(request_.form.transformation, blank_baselines(), peak.point.jumps, nullptr,
                  model);
  model.uncertainty = Uncertainty::unknown();
  report(peak, {}, model, job);
  return model;
}

void StepEngine::report(const Peak& peak, Warnings warnings, Model& model, Job& job) const {
  model.coefficients = peak.point.coefficients;
  report_fit({.sample = &sample_,
              .design = &design(),
              .last_event = overview_.last_event,
              .kaplan_meier = overview_.kaplan_meier,
              .well_followed = overview_.well_followed,
              .result = peak.result,
              .patient_weights = unit_weights(0),
              .patients = patients(),
              .warnings = std::move(warnings)},
             job, model);
  model.report.statistics.add_cell("ties", kTiesNames[request_.efron ? 1 : 0]);
  if (model.has_cure())
    model.report.statistics.add_cell("tail", kTailNames[static_cast<std::size_t>(request_.tail)]);
  describe(peak, model, job);
}

std::unique_ptr<Engine> step_engine(Transformation transformation, const Table& data,
                                    OptionReader& options, Job& job, const Refit& refit,
                                    std::string_view purpose) {
  StepRequest request(transformation, options, refit);
  options.refuse_unread(concat(request.name, purpose));
  Sample sample = draw_sample(data, request.spec, job);
  job.report("Preparing", 0.03);

  // With covariates in the promotion times, their distribution can reach 1 only by an infinite
  // jump.
  const Design& latency = sample.encoding.designs.back();
  const bool promotes = request.form.structure == Structure::nonmixture;
  const bool is_bare =
      transformation == Transformation::cox && latency.columns.empty() && latency.offsets.empty();
  if (promotes && !is_bare && request.tail == Tail::zero) {
    fail(Fault::option,
         "Option tail cannot be zero in a non-mixture model with latency covariates, or with a "
         "latency_model other than cox. Leave it out.");
  }
  if (request.tail == Tail::automatic)
    request.tail = promotes && !is_bare ? Tail::last_event : Tail::zero;
  if (promotes && request.tail == Tail::zero)
    request.form.transformation = Transformation::promotion;
  if (request.needs_spells())
    return std::make_unique<SpellEngine>(std::move(request), std::move(sample), job);
  return std::make_unique<SortedEngine>(std::move(request), std::move(sample), job);
}

}  // namespace plateau
