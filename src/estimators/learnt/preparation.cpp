#include "estimators/learnt/preparation.hpp"

#include "estimators/estimator.hpp"
#include "estimators/fit_report.hpp"
#include "learners/learner.hpp"
#include "numerics/ranking.hpp"
#include "numerics/samplers.hpp"

namespace plateau {
namespace {

constexpr double kLeastEvents = 20;
constexpr std::size_t kLeastRowsOfEachKind = 2 * std::size_t{kLessonFolds};

void check_enough_to_learn(const Design& design, const Sample& sample, std::string_view user) {
  if (design.features.empty() || !design.offsets.empty())
    fail(Fault::option, "With ", user, ", option ", design.spec.name,
         " must list the covariates to learn from, and no offset.");
  if (design.features.size() > kMaxFeatures)
    fail(Fault::limit, "Formula ", design.spec.name, " has ", design.features.size(),
         " columns, more than a learner's limit of ", kMaxFeatures, ". List fewer.");
  const std::size_t censored = sample.rows.size() - sample.events;
  if (std::max(sample.event_weight, static_cast<double>(sample.events)) < kLeastEvents ||
      std::min(sample.events, censored) < kLeastRowsOfEachKind) {
    fail(Fault::data, "There are ", sample.events, " rows with the event and ", censored,
         " without, but ", user, " needs at least ", kLeastEvents, " and ", kLeastRowsOfEachKind,
         ". Use incidence_model linear.");
  }
}

/// Each five events in turn go to the five folds in a random order, as do each five censorings.
Buffer<uint32_t> deal_folds(std::span<const double> event, double seed) {
  RandomStream random(seed, kLearnerStreams - 1);
  std::array<std::vector<uint32_t>, 2> decks;
  Buffer<uint32_t> folds(event.size());
  for (std::size_t i = 0; i < folds.size(); ++i) {
    std::vector<uint32_t>& deck = decks[event[i] != 0 ? 1 : 0];
    if (deck.empty()) {
      deck.resize(kLessonFolds);
      std::iota(deck.begin(), deck.end(), 0U);
      shuffle(std::span(deck), random);
    }
    folds[i] = deck.back();
    deck.pop_back();
  }
  return folds;
}

/// The penalties count patients, so weights that average less than one are scaled up to it.
Buffer<double> patient_counts(const Sample& sample, std::span<const uint32_t> rows) {
  const double scale = std::max(1.0, static_cast<double>(rows.size()) / sample.total_weight);
  Buffer<double> weights(rows.size());
  std::ranges::transform(rows, weights.begin(),
                         [&](uint32_t row) { return scale * sample.outcomes.weight_of(row); });
  return weights;
}

double mean_cure_probability(const Model& model, const Sample& sample, Job& job) {
  constexpr std::size_t kRowsInATask = 512;
  std::vector<double> sums(sample.rows.size() / kRowsInATask + 1);
  job.for_ranges(sample.rows.size(), kRowsInATask, [&](Range range) {
    std::vector<double> patient(model.encoding.inputs.size());
    for (const uint32_t row : std::span(sample.rows).subspan(range.begin, range.size())) {
      for (const std::size_t input : model.encoding.designs[0].inputs)
        patient[input] = sample.inputs.values(input)[row];
      sums[range.begin / kRowsInATask] +=
          sample.outcomes.weight_of(row) *
          cure_probability(model.link, model.surface->value(patient.data()));
    }
  });
  return std::reduce(sums.begin(), sums.end()) / sample.total_weight;
}

}  // namespace

Preparation prepare_lesson(const Design& design, const Sample& sample,
                           std::span<const uint32_t> rows, std::string_view user, double seed,
                           Job& job) {
  check_enough_to_learn(design, sample, user);
  Buffer<double> event = gather(sample.outcomes.event, rows, job);
  Lesson lesson{.features = Matrix(rows.size(), design.features.size()),
                .weight = patient_counts(sample, rows),
                .fold = deal_folds(event, seed),
                .seed = seed,
                .simd = job.simd()};
  std::vector<Scaling> scalings(design.features.size());
  job.for_each_of(scalings.size(), lesson.features.values().size(), [&](std::size_t j) {
    const std::span<double> values = lesson.features.column(j);
    compute_values(design.features[j], sample, rows, values.data());
    scalings[j] = Scaling::of(values, lesson.weight);
    std::ranges::transform(values, values.begin(), scalings[j]);
  });
  return {{design.features, std::move(scalings)}, std::move(lesson), std::move(event)};
}

double area_under_roc(std::span<const double> scores, std::span<const double> labels,
                      std::span<const double> weights, Job& job) {
  Buffer<uint32_t> rows(scores.size());
  std::iota(rows.begin(), rows.end(), 0U);
  const SortedRows sorted = sort_by_score(rows, scores, job);
  double noes = 0;
  double in_order = 0;
  for_each_tie(sorted.values, [&](Range tie) {
    double yes = 0;
    double no = 0;
    for (const uint32_t i : std::span(sorted.rows).subspan(tie.begin, tie.size())) {
      yes += weights[i] * labels[i];
      no += weights[i] * (1 - labels[i]);
    }
    in_order += yes * (noes + no / 2);
    noes += no;
  });
  return in_order / (noes * dot(weights, labels));
}

void report_learning(const HeldOutFindings& findings, const Sample& sample, Model& model,
                     Job& job) {
  job.report("Summarising", 0.95);
  FitReport& report = model.report;
  count_parameters(kMissing, kMissing, sample.total_weight, model);
  report.statistics.set_cell("loglik", kMissing);
  report.statistics.add_cell("held_out_loglik", findings.log_likelihood);
  report.statistics.add_cell("constant_loglik", findings.without_learning);
  if (model.has_cure()) {
    report.statistics.add_cell("held_out_auc", findings.auc);
    report_cure({mean_cure_probability(model, sample, job), kMissing, {}}, model);
  }
  for (const auto& [name, value] : findings.tuning) report.tables["tuning"].add_cell(name, value);
  if (!(findings.log_likelihood > findings.without_learning + 1)) {
    report.warnings.push_back({"nothing_learnt",
                               "On held-out rows the learner does no better than a constant, so do "
                               "not read meaning into its predictions."});
  }
  report.warnings.push_back(needs_bootstrap("A learnt model"));
}

}  // namespace plateau
