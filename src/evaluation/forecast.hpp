// What a model, or the model of each fold, predicts for a study's cases.
#pragma once

#include "evaluation/censoring.hpp"
#include "model/study.hpp"

namespace plateau {

class Forecast {
 public:
  /// Case i is predicted by models[folds[i]], or by the only model if `folds` is empty.
  /// The study, the models and the job must outlive this.
  Forecast(const Study& predicted, std::vector<const Model*> fitted,
           std::span<const uint32_t> folds, bool with_intervals, Job& its_job);

  const Cases& cases() const { return study->cases(); }
  std::size_t fold_of(std::size_t i) const { return folds_.empty() ? 0 : folds_[i]; }

  /// Calls visit(case, its curves, its fold), on several threads.
  template <class Visit>
  void for_each_case(Visit visit) const {
    job->for_ranges(cases().size(), kCasesPerTask, [&](Range range) {
      for (std::size_t i = range.begin; i < range.end; ++i)
        visit(i, study->curves(i, *models[fold_of(i)]), fold_of(i));
    });
  }

  /// A time as each fold's model sees it.
  std::vector<Moment> moments(double time) const;

  /// Works out each case's chance of the event by each of a few times, in place of any before.
  void prepare_risks(std::span<const double> times);

  /// One of those. Any other time replaces them, so only the prepared ones are safe on threads.
  std::span<const double> risk_by(double time);

  /// The log of the cumulative hazard of the uncured, which under proportional hazards is the
  /// latency predictor plus a constant.
  static double log_latency_hazard(const Curves& curves, const Moment& at, Slope slope = {});

  /// When `latency_risk` is taken: the median event time, within the model's steps.
  Moment typical_moment(const Model& model) const;

  const Study* study;
  std::vector<const Model*> models;
  bool intervals;
  Job* job;
  Censoring censoring;
  std::vector<Buffer<uint32_t>> members;  ///< each fold's cases
  Buffer<double> uncured;                 ///< before the outcome is known
  Buffer<double> posterior;               ///< the same, given the outcome
  Buffer<double> incidence;               ///< the incidence predictor
  Buffer<double> latency_risk;

 private:
  std::span<const uint32_t> folds_;
  double typical_time_;
  std::vector<double> risk_times_;
  Buffer<double> risks_;  ///< for each time in turn
};

/// The chance that a case is uncured, given its outcome.
double posterior_uncured(const Curves& curves, double time, bool had_event);

/// Whether the hazards of the uncured keep their ratios over time.
bool has_proportional_hazards(const Forecast& forecast);

}  // namespace plateau
