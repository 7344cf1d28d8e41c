#include "model/scorer.hpp"

#include <algorithm>
#include <cmath>

#include "model/ensemble.hpp"

namespace plateau {

RowStatus reach_status(const Inquiry& inquiry, const Question& question, double estimate) {
  const Quantity& quantity = *inquiry.quantity;
  if (std::isnan(estimate)) return RowStatus::invalid_value;
  double latest = std::max(question.at.time, question.survived.time);
  if (quantity.argument == Argument::probability || quantity.has(kTakesHorizon)) {
    if (std::isinf(estimate)) return RowStatus::not_reached;
    latest = quantity.has(kTakesHorizon) ? question.horizon : estimate;
  }
  return latest > inquiry.model->follow_up && quantity.group != Group::expected
             ? RowStatus::beyond_follow_up
             : RowStatus::ok;
}

namespace {

Interval interval_of(const Inquiry& inquiry, const Curves& curves, const Question& question,
                     double estimate) {
  if (inquiry.model->ensemble.empty())
    return find_interval(*inquiry.quantity, curves, question, estimate, inquiry.z);
  return ensemble_interval(*inquiry.model, estimate, inquiry.z, [&](const Model& member) {
    const Curves other(member, inquiry.scenario, curves.inputs());
    return other.defined() ? inquiry.quantity->value(other, question_under(member, question), {})
                           : kMissing;
  });
}

[[gnu::always_inline]] inline RowStatus answer(const Inquiry& inquiry, const Curves& curves,
                                               const Question& question, const Scores& out,
                                               std::size_t index) {
  const double estimate = out.estimates[index] = inquiry.quantity->value(curves, question, {});
  RowStatus status = reach_status(inquiry, question, estimate);
  // An undetermined estimate is marked whether or not its interval is wanted.
  if (out.lower != nullptr || inquiry.model->uncertainty.has_flat_directions()) {
    const Interval interval = inquiry.model->has_intervals()
                                  ? interval_of(inquiry, curves, question, estimate)
                                  : Interval{};
    if (std::isnan(interval.lower) && inquiry.model->has_intervals())
      status = std::max(status, RowStatus::not_identified);
    if (out.lower != nullptr) {
      out.lower[index] = interval.lower;
      out.upper[index] = interval.upper;
    }
  }
  return status;
}

void fill_unscored(std::size_t count, RowStatus status, const Scores& out) {
  for (double* values : {out.estimates, out.lower, out.upper}) {
    if (values != nullptr) std::fill_n(values, count, kMissing);
  }
  if (out.statuses != nullptr) std::fill_n(out.statuses, count, static_cast<int32_t>(status));
}

}  // namespace

void score(const Inquiry& inquiry, const double* patient, const Scores& out) {
  const std::size_t count = inquiry.arguments.size();
  const RowStatus status = inquiry.check(patient);
  if (status >= RowStatus::missing_value) {
    fill_unscored(count, status, out);
    return;
  }
  const Curves curves(*inquiry.model, inquiry.scenario, patient);
  if (!curves.defined()) {
    fill_unscored(count, RowStatus::invalid_value, out);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const RowStatus found = inquiry.survived_input
                                ? answer(inquiry, curves, inquiry.question_for(i, patient), out, i)
                                : answer(inquiry, curves, inquiry.questions[i], out, i);
    if (out.statuses != nullptr) out.statuses[i] = static_cast<int32_t>(std::max(status, found));
  }
}

}  // namespace plateau
