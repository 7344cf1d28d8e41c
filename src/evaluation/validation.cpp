#include "evaluation/validation.hpp"

#include <numeric>
#include <set>

#include "estimators/refitter.hpp"
#include "model/predict.hpp"
#include "resampling/resampler.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

enum class Validation { automatic, none, cross_validation, bootstrap };

constexpr std::size_t kDefaultFolds = 10;
constexpr std::size_t kDefaultReplicates = 200;

Validation choose_validation(OptionReader& options) {
  const auto chosen = options.choice<Validation>(kValidation);
  if (chosen != Validation::automatic) return chosen;
  if (options.is_set(kFolds) && options.is_unread(kBootstrap))
    fail(Fault::option, "Options folds and bootstrap are two ways to validate. Keep one.");
  if (options.is_set(kFolds)) return Validation::cross_validation;
  return options.is_set(kBootstrap) ? Validation::bootstrap : Validation::none;
}

/// Zeroes the weight of each case with a level that no other fold has, and so no model can score.
void mark_unseen_levels(const Study& study, std::span<const uint32_t> folds,
                        Buffer<double>& weights) {
  const std::vector<Input>& inputs = study.model().encoding.inputs;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    if (inputs[input].levels.empty()) continue;
    std::map<double, std::set<uint32_t>> folds_of_level;
    for (std::size_t i = 0; i < folds.size(); ++i)
      folds_of_level[study.patient(i)[input]].insert(folds[i]);
    for (std::size_t i = 0; i < folds.size(); ++i) {
      if (folds_of_level[study.patient(i)[input]].size() == 1) weights[i] = 0;
    }
  }
}

/// One model, or two on the same cases.
class Validator {
 public:
  Validator(Analysis& analysis, std::vector<const Study*> studies,
            std::vector<MetricRequest> metrics, Validation validation)
      : analysis_(&analysis),
        studies_(std::move(studies)),
        metrics_(std::move(metrics)),
        validation_(validation),
        intervals_(analysis.options.boolean(kIntervals)),
        rows_(cases().size()),
        resamples_(metrics_.size(), 0) {}

  Table run() {
    {
      const Job::Part part(analysis_->job, 0, validation_ == Validation::none ? 1 : 20);
      findings_ = apparent_ = measure_with(studies_, {}, intervals_, analysis_->job);
    }
    if (validation_ == Validation::none) return table();
    const Resampler resampler(cases(), analysis_->data(), analysis_->options);
    for (const Study* study : studies_)
      refitters_.emplace_back(*study, analysis_->data(), analysis_->options.options());
    if (validation_ == Validation::bootstrap) {
      correct_optimism(resampler);
    } else {
      cross_validate(resampler);
    }
    return table();
  }

 private:
  using Refits = std::vector<Model>;  ///< one for each study, or none if any failed

  const Cases& cases() const { return studies_[0]->cases(); }

  Refits refit(std::span<const double> weights, Job& job) const {
    Refits refits;
    for (const Refitter& refitter : refitters_) {
      std::optional<Model> model = refitter.try_fit(weights, job);
      if (!model) return {};
      refits.push_back(std::move(*model));
    }
    return refits;
  }

  /// With the studies' own models, unless there are `refits`: one set, or one for each of `folds`.
  std::vector<Finding> measure_with(std::span<const Study* const> studies,
                                    std::span<const Refits> refits, bool intervals, Job& job,
                                    std::span<const uint32_t> folds = {}) const {
    std::vector<Forecast> forecasts;
    for (std::size_t m = 0; m < studies.size(); ++m) {
      std::vector<const Model*> models(std::max<std::size_t>(1, refits.size()),
                                       &studies[m]->model());
      for (std::size_t f = 0; f < refits.size(); ++f) {
        if (!refits[f].empty()) models[f] = &refits[f][m];
      }
      forecasts.emplace_back(*studies[m], models, folds, intervals, job);
    }
    return measure(metrics_, forecasts);
  }

  std::vector<Finding> measure_reweighted(std::span<const double> weights,
                                          std::span<const Refits> refits, bool intervals, Job& job,
                                          std::span<const uint32_t> folds = {}) const {
    std::vector<Study> reweighted;
    std::vector<const Study*> studies;
    reweighted.reserve(studies_.size());
    studies.reserve(studies_.size());
    for (const Study* study : studies_)
      studies.push_back(&reweighted.emplace_back(study->reweighted(weights)));
    return measure_with(studies, refits, intervals, job, folds);
  }

  /// Zeroes the weight of each case for which its refits have no curve, as outside a kernel's
  /// reach.
  template <class RefitsOf>
  void mark_unscored(Buffer<double>& weights, RefitsOf refits_of) const {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const Refits& refits = *refits_of(i);
      if (refits.empty()) weights[i] = 0;
      for (std::size_t m = 0; m < refits.size() && weights[i] > 0; ++m) {
        if (!studies_[m]->curves(i, refits[m]).defined()) weights[i] = 0;
      }
    }
  }

  /// With one set of refits, on the cases that they can score.
  std::vector<Finding> measure_refits(Buffer<double> weights, const Refits& refits,
                                      Job& job) const {
    mark_unscored(weights, [&](std::size_t) { return &refits; });
    if (weights == cases().weight) return measure_with(studies_, {&refits, 1}, false, job);
    return measure_reweighted(weights, {&refits, 1}, false, job);
  }

  /// Optimism is how much better a refit does on its own replicate than on the original rows.
  void correct_optimism(const Resampler& resampler) {
    const auto asked = static_cast<std::size_t>(analysis_->options.number(kBootstrap));
    const auto first = static_cast<uint64_t>(analysis_->options.number(kFirstReplicate));
    attempts_ = asked > 0 ? asked : kDefaultReplicates;
    resampler.check_room_to_vary(1);
    Matrix optimism(2 * metrics_.size(), attempts_);
    std::ranges::fill(optimism.values(), kMissing);
    for_each_refit(
        attempts_, analysis_->data().row_count(), "Validating", analysis_->job,
        [&](std::size_t k, Job& job) {
          const Buffer<double> weights = resampler.replicate(first + k);
          const Refits refits = refit(weights, job);
          for (std::size_t m = 0; m < studies_.size(); ++m) {
            if (refits.empty() || lacks_a_term(refits[m], studies_[m]->model())) return;
          }
          const std::vector<Finding> on_replicate = measure_refits(weights, refits, job);
          const std::vector<Finding> on_original = measure_refits(cases().weight, refits, job);
          for (std::size_t j = 0; j < optimism.rows(); ++j)
            optimism(j, k) = on_replicate[j / 2].values[j % 2] - on_original[j / 2].values[j % 2];
        });
    for (std::size_t j = 0; j < metrics_.size(); ++j) {
      std::array<double, 2> sums{};
      for (std::size_t k = 0; k < attempts_; ++k) {
        if (std::isnan(optimism(2 * j, k) + optimism(2 * j + studies_.size() - 1, k))) continue;
        add_scaled(sums, 1, optimism.column(k).subspan(2 * j, 2));
        ++resamples_[j];
      }
      Finding& finding = findings_[j];
      if (!finding.note.empty() && resamples_[j] == 0) continue;
      add_scaled(finding.values, -1 / as_number(resamples_[j]), sums);
      if (resamples_[j] < attempts_) {
        finding.note +=
            concat(finding.note.empty() ? "" : " ", attempts_ - resamples_[j], " of ", attempts_,
                   " replicates were left out: they failed, lacked a level, or left this metric "
                   "undefined.");
      }
    }
  }

  void cross_validate(const Resampler& resampler) {
    attempts_ = analysis_->options.is_set(kFolds)
                    ? static_cast<std::size_t>(analysis_->options.number(kFolds))
                    : kDefaultFolds;
    if (attempts_ > resampler.unit_count()) {
      fail(Fault::option, "There are ", resampler.unit_count(),
           " subjects or clusters, too few for ", attempts_, " folds. Lower option folds.");
    }
    const Buffer<uint32_t> folds = resampler.folds(attempts_);
    std::vector<Refits> refits(attempts_);
    for_each_refit(attempts_, analysis_->data().row_count(), "Validating", analysis_->job,
                   [&](std::size_t fold, Job& job) {
                     Buffer<double> weights = cases().weight;
                     for (std::size_t i = 0; i < weights.size(); ++i)
                       weights[i] *= folds[i] == fold ? 0 : 1;
                     refits[fold] = refit(weights, job);
                   });

    Buffer<double> weights = cases().weight;
    for (const Study* study : studies_) mark_unseen_levels(*study, folds, weights);
    std::set<uint32_t> lacking;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] == 0) lacking.insert(folds[i]);
    }
    mark_unscored(weights, [&](std::size_t i) { return &refits[folds[i]]; });
    Buffer<uint32_t> scored_folds;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] > 0) scored_folds.push_back(folds[i]);
    }
    const auto failed = static_cast<std::size_t>(std::ranges::count_if(refits, &Refits::empty));
    if (scored_folds.empty())
      fail(Fault::fit,
           "No fold could be both fitted and scored. Simplify the model, or use more folds.");
    findings_ = measure_reweighted(weights, refits, intervals_, analysis_->job, scored_folds);
    rows_ = scored_folds.size();
    std::ranges::fill(resamples_, attempts_ - failed);
    for (Finding& finding : findings_) {
      if (rows_ == cases().size() || !finding.note.empty()) continue;
      finding.note =
          concat("Rows that their fold's model could not score: ", cases().size() - rows_,
                 ". Folds that held the only rows of a level: ", lacking.size(),
                 ". Folds that could not be fitted: ", failed, ".");
    }
  }

  Table table() const {
    const bool is_pair = studies_.size() == 2;
    std::vector<Heading> headings{words("metric"), "time", "estimate", "lower", "upper", "se"};
    if (is_pair) headings.insert(headings.end(), {"p", "first", "second"});
    if (validation_ != Validation::none)
      headings.insert(headings.end(), {"apparent", words("validation"), "resamples", "failed"});
    headings.insert(headings.end(), {"n", "dropped", words("note")});
    const std::string& omissions =
        (studies_.back()->omissions().empty() ? analysis_->study() : *studies_.back()).omissions();
    RowWriter writer(headings);

    std::vector<std::size_t> order(metrics_.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, {}, [&](std::size_t j) { return metrics_[j].kind; });
    const auto headline = [is_pair](const Finding& finding) {
      return finding.values[0] - (is_pair ? finding.values[1] : 0);
    };
    for (const std::size_t j : order) {
      const Finding& finding = findings_[j];
      const double estimate = headline(finding);
      const double error = std::isnan(estimate) ? kMissing : std::sqrt(finding.variance);
      const Interval interval = is_pair ? widen(Scale::identity, estimate, analysis_->z() * error)
                                        : metrics_[j].kind->limits(estimate, error, analysis_->z());
      std::vector<RowWriter::Cell> cells{metrics_[j].kind->name, metrics_[j].time, estimate,
                                         interval.lower,         interval.upper,   error};
      if (is_pair)
        cells.insert(cells.end(),
                     {error > 1e-14 ? 2 * normal_cdf(-std::abs(estimate / error)) : kMissing,
                      finding.values[0], finding.values[1]});
      if (validation_ != Validation::none) {
        cells.insert(
            cells.end(),
            {headline(apparent_[j]), kValidationNames[static_cast<std::size_t>(validation_)],
             as_number(resamples_[j]),
             std::isnan(headline(apparent_[j])) ? kMissing : as_number(attempts_ - resamples_[j])});
      }
      cells.insert(cells.end(),
                   {as_number(rows_), as_number(cases().dropped + cases().size() - rows_),
                    finding.note.empty() ? omissions : finding.note});
      writer.add(cells);
    }
    return writer.finish();
  }

  Analysis* analysis_;
  std::vector<const Study*> studies_;
  std::vector<MetricRequest> metrics_;
  Validation validation_;
  bool intervals_;
  std::size_t rows_;
  std::vector<std::size_t> resamples_;  ///< by metric, those that could be used
  std::size_t attempts_ = 0;
  std::vector<Refitter> refitters_;
  std::vector<Finding> apparent_;
  std::vector<Finding> findings_;
};

/// Those that take one time take the last that is within follow-up.
std::vector<MetricRequest> all_metrics(Analysis& analysis, const Cases& cases) {
  const std::vector<double> times = analysis.times();
  const auto beyond = std::ranges::lower_bound(times, cases.time.back());
  return request_metrics(times, beyond == times.begin() ? times[0] : *(beyond - 1));
}

Table brier_over_time(Analysis& analysis, Validation validation) {
  constexpr int kSteps = 40;
  const Study& study = analysis.study();
  const double horizon = analysis.times().back();
  std::vector<double> times;
  for (int k = 0; k <= kSteps; ++k) times.push_back(horizon * k / kSteps);
  return Validator(analysis, {&study}, request_metrics(times, horizon, {"brier", "null_brier"}),
                   validation)
      .run();
}

}  // namespace

Table evaluate(Analysis& analysis) {
  const Study& study = analysis.study();
  return Validator(analysis, {&study}, all_metrics(analysis, study.cases()),
                   choose_validation(analysis.options))
      .run();
}

Table brier_curve(Analysis& analysis) {
  return brier_over_time(analysis, choose_validation(analysis.options));
}

Table unvalidated_brier_curve(Analysis& analysis) {
  return brier_over_time(analysis, Validation::none);
}

Table evaluate_pair(Analysis& analysis, const std::shared_ptr<const Model>& other) {
  OptionReader its_options(analysis.options.options());
  its_options.inherit(other->report.settings);
  for (const Option* option : {&kTime, &kEvent, &kEntry, &kTimeUpper, &kWeight, &kCluster, &kId}) {
    if (!equal_ignoring_case(its_options.text(*option), analysis.options.text(*option))) {
      fail(Fault::option, "The models differ in option ", option->name, ": ",
           in_quotes(analysis.options.text(*option)), " and ", in_quotes(its_options.text(*option)),
           ". Fit them alike, or set it here for both.");
    }
  }
  const Study second(other, analysis.data(), analysis.cases(), its_options, analysis.job);
  const Study first(analysis.shared_model(), analysis.data(), second.cases(), analysis.options,
                    analysis.job);
  return Validator(analysis, {&first, &second}, all_metrics(analysis, first.cases()),
                   choose_validation(analysis.options))
      .run();
}

}  // namespace plateau
