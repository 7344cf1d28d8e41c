#include "estimators/learnt/neural.hpp"

#include "estimators/estimator.hpp"
#include "estimators/fit_report.hpp"
#include "estimators/learnt/neural_likelihood.hpp"
#include "estimators/learnt/preparation.hpp"
#include "nonparametric/follow_up.hpp"
#include "numerics/samplers.hpp"
#include "numerics/sort.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostClockSteps = 500;

SampleSpec read_neural_spec(bool disentangled, OptionReader& options, Model& model,
                            const Refit& refit) {
  const std::string user = concat("latency_model ", options.text(kLatencyModel));
  SampleSpec spec = read_common_options(options, model, refit);
  if (model.structure == Structure::nonmixture || (disentangled && !model.has_cure()))
    fail(Fault::option, "Option structure cannot be ", options.text(kStructure), " with ", user,
         ".");
  if (model.link != Link::logit ||
      (options.is_set(kIncidenceModel) && options.text(kIncidenceModel) != "network"))
    fail(Fault::option, "Option ", model.link != Link::logit ? "link" : "incidence_model",
         " does not apply to ", user, ". Leave it out.");
  refuse_what_needs_a_distribution(model, options);
  share_one_formula(options, user, spec, model);
  options.refuse_unread(user);
  return spec;
}

/// Past kMostClockSteps, a step gathers several event times at the last of them.
EventClock make_clock(const RiskTable& risk) {
  const double all = std::reduce(risk.events.begin(), risk.events.end());
  const std::size_t stride = (risk.size() + kMostClockSteps - 1) / kMostClockSteps;
  EventClock clock;
  double passed = 0;
  for (std::size_t k = 0; k < risk.size(); ++k) {
    passed += risk.events[k];
    if ((risk.size() - 1 - k) % stride != 0) continue;
    clock.times.push_back(risk.time[k]);
    clock.positions.push_back(kTimeBins * passed / all);
  }
  clock.positions.back() = kTimeBins;
  return clock;
}

/// Each block of rows must be a fair sample, since a penalty compares its events and censorings.
Buffer<uint32_t> shuffled(Buffer<uint32_t> rows, double seed) {
  RandomStream random(seed, kLearnerStreams - 2);
  shuffle(std::span(rows), random);
  return rows;
}

/// The likelihood when every patient has the Kaplan-Meier curve, on the same clock.
double pooled_log_likelihood(const NeuralLikelihood& likelihood, const Lesson& lesson, Job& job) {
  NetworkTask task = likelihood.task(1, false);
  const Matrix nothing(lesson.size(), 1);
  task.features = &nothing;
  FoldNetworks folds = untrained(task);
  train(task, {1, 0}, 50, folds, job);
  return folds.merit;
}

}  // namespace

Model fit_neural(bool disentangled, const Table& data, OptionReader& options, Job& job,
                 const Refit& refit) {
  Model model;
  const SampleSpec spec = read_neural_spec(disentangled, options, model, refit);
  Sample sample = draw_sample(data, spec, job);
  const SortedRows sorted = sort_rows(sample.rows, sample.outcomes.time.values(), job);
  const DesignMatrix design(sample, sorted.rows, DesignMatrix::AsEncoded{}, job);
  const Buffer<double> event_by_time = gather(sample.outcomes.event, sorted.rows, job);
  const OrderedOutcomes outcomes{sorted.values, event_by_time, design.weights()};
  const RiskTable risk = make_risk_table(outcomes);
  const bool well_followed = !model.has_cure() || check_follow_up(outcomes, risk, sample.warnings);
  EventClock clock = make_clock(risk);

  const double seed = options.number(kSeed);
  const Buffer<uint32_t> rows = shuffled(sorted.rows, seed);
  const std::string user = concat("latency_model ", options.text(kLatencyModel));
  auto [features, lesson, event] =
      prepare_lesson(sample.encoding.designs[0], sample, rows, user, seed, job);
  const Buffer<double> time = gather(sample.outcomes.time.values(), rows, job);
  const NeuralLikelihood likelihood(lesson, clock, time, event, model.has_cure());
  const auto units = static_cast<std::size_t>(
      std::min(16.0, std::round((disentangled ? 4 : 6) * std::sqrt(lesson.abundance()))));
  const NetworkTask task = likelihood.task(units, disentangled);
  NetworkTask first_rows = task;
  first_rows.weight = task.weight.first(std::min(lesson.size(), kNetworkTuningRows));
  const FoldNetworks folds = train_tuned(first_rows, task, job);
  Buffer<double> labels(lesson.size());
  likelihood.log_likelihood(folds.held_out, labels);

  model.encoding = std::move(sample.encoding);
  model.follow_up = sorted.values.back();
  model.uncertainty = Uncertainty::unknown();
  NeuralCurves::install(
      std::make_shared<const NeuralCurves>(std::move(features), folds.networks, std::move(clock)),
      model);
  report_fit({.sample = &sample,
              .design = &design,
              .last_event = risk.time.back(),
              .kaplan_meier = risk.survival.back(),
              .well_followed = well_followed,
              .result = {kMissing, 1, true}},
             job, model);
  report_learning(
      {folds.merit,
       pooled_log_likelihood(likelihood, lesson, job),
       model.has_cure() ? area_under_roc(folds.held_out.column(0), labels, lesson.weight, job)
                        : kMissing,
       {{"units", static_cast<double>(task.groups.back().end)},
        {"ridge", folds.penalty.ridge},
        {"selection", folds.penalty.selection}}},
      sample, model, job);
  return model;
}

}  // namespace plateau
