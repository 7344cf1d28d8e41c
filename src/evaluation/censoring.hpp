// Means over patients whose outcome is known, each weighted by the inverse of the chance of not yet
// being censored. That chance is the Kaplan-Meier estimate, with events first at a tied time.
#pragma once

#include "nonparametric/cases.hpp"

namespace plateau {

/// A statistic, and its derivative in each case's weight.
struct Estimate {
  double value = kMissing;
  Buffer<double> influence = {};
  double other_variance = 0;
  std::string reason = {};  ///< why there is no value

  static Estimate missing(std::string_view why) { return {.reason = std::string(why)}; }
};

/// Of an estimate with that influence. It allows for clusters.
double variance_of(std::span<const double> influence, const Cases& cases);

class Censoring {
 public:
  /// The cases must outlive this. Without `influences`, estimates come with none.
  Censoring(const Cases& cases, bool influences);

  /// The chance of outlasting every censoring among the cases before position `i`.
  double before(std::size_t i) const { return before_[i]; }

  /// Whether anything is known of the cohort's state at `time`.
  bool covers(double time) const {
    return time <= cases_->time.back() && before_[cases_->count_through(time)] > 0;
  }

  /// The mean of loss(case, whether it has had the event by `time`).
  template <class Loss>
  double value_at(double time, Loss loss) const {
    double sum = 0;
    for_each_term(time, loss, [&](std::size_t i, std::size_t, double term) {
      sum += cases_->weight[i] * term;
    });
    return sum / remaining_[0];
  }

  /// The same, with its influence.
  template <class Loss>
  Estimate mean_at(double time, Loss loss) const {
    if (!influences_) return {value_at(time, loss)};
    Buffer<double> terms(cases_->size());
    Buffer<double> stakes(terms.size() + 1, 0.0);
    for_each_term(time, loss, [&](std::size_t i, std::size_t position, double term) {
      terms[i] = term;
      stakes[position] += cases_->weight[i] * term;
    });
    return mean_of(std::move(terms), stakes);
  }

  /// The weighted mean of `terms`, of whose sum stakes[i] is the part that was divided by
  /// before(i).
  Estimate mean_of(Buffer<double> terms, std::span<const double> stakes) const;

 private:
  /// Calls visit(case, position, its loss over before(position)).
  template <class Loss, class Visit>
  void for_each_term(double time, Loss loss, Visit visit) const {
    const std::size_t passed = cases_->count_through(time);
    for (std::size_t i = 0; i < passed; ++i)
      visit(i, i, cases_->event[i] * loss(i, true) / before_[i]);
    const double weight = 1 / before_[passed];
    for (std::size_t i = passed; i < cases_->size(); ++i) visit(i, passed, loss(i, false) * weight);
  }

  const Cases* cases_;
  bool influences_;
  Buffer<double> remaining_;  ///< the weight from each position on
  Buffer<double> before_;
};

}  // namespace plateau
