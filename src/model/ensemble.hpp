// Percentile intervals over bootstrap refits, for models whose errors no covariance describes.
#pragma once

#include <algorithm>
#include <array>

#include "model/quantity_formulas.hpp"
#include "numerics/weighted_quantiles.hpp"

namespace plateau {

/// An ensemble has at most so many members, or fewer where each is costly to make or to keep. It
/// needs kLeastEnsemble to give an interval.
inline constexpr std::size_t kMaxEnsemble = 1'000;
inline constexpr std::size_t kCostlyEnsemble = 200;
inline constexpr std::size_t kLeastEnsemble = 20;

/// A refit, less all that prediction does not need.
inline Model as_member(Model refit) {
  refit.uncertainty = Uncertainty::unknown();
  refit.report = {};
  if (std::shared_ptr<const Latency> smaller = refit.latency->thinned())
    refit.latency = std::move(smaller);
  return refit;
}

/// The model at other coefficients, as a member.
inline Model member_at(const Model& model, std::vector<double> coefficients) {
  Model member;
  member.structure = model.structure;
  member.link = model.link;
  member.encoding = model.encoding;
  member.coefficients = std::move(coefficients);
  member.latency = model.latency;
  member.uncertainty = Uncertainty::unknown();
  member.follow_up = model.follow_up;
  return member;
}

/// The same question, put to a member.
inline Question question_under(const Model& member, Question question) {
  question.at = member.latency->moment(question.at.time);
  question.survived = member.latency->moment(question.survived.time);
  question.rule = {};
  return question;
}

/// `value_under` gives a quantity under a member, or NaN. The interval always holds `estimate`.
template <class Function>
Interval ensemble_interval(const Model& model, double estimate, double z, Function value_under) {
  std::array<double, kMaxEnsemble> storage;
  std::size_t count = 0;
  for (const Model& member : model.ensemble) {
    storage[count] = value_under(member);
    if (!std::isnan(storage[count])) ++count;
  }
  if (count < kLeastEnsemble || std::isnan(estimate)) return {};
  const std::span<double> values = std::span(storage).first(count);
  std::ranges::sort(values);
  return {std::min(estimate, percentile(values, normal_cdf(-z))),
          std::max(estimate, percentile(values, normal_cdf(z)))};
}

}  // namespace plateau
