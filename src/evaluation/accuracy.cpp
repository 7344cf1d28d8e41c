#include "evaluation/accuracy.hpp"

#include <numbers>

namespace plateau {
namespace {

double square(double x) { return x * x; }

Estimate observed_risk(const Forecast& forecast, double time) {
  return forecast.censoring.mean_at(
      time, [](std::size_t, bool had_event) { return had_event ? 1.0 : 0.0; });
}

/// Within each cell, predicted survival is taken at the middle. The outcomes and the censoring
/// weights are integrated exactly, so the result is exact for a curve that steps only at the cuts.
std::vector<double> cuts_up_to(const Cases& cases, double horizon) {
  constexpr int kEvenCuts = 8;
  std::vector<double> cuts = cases.event_times(cases.size() <= 500 ? 256 : 16, horizon);
  for (int k = 0; k <= kEvenCuts; ++k)
    cuts.push_back(k == kEvenCuts ? horizon : horizon * k / kEvenCuts);
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  return cuts;
}

/// The integral from 0 of one over the chance of being uncensored.
class WeightedClock {
 public:
  explicit WeightedClock(const Forecast& forecast)
      : forecast_(&forecast), at_case_(forecast.cases().size()) {
    for (std::size_t i = 0; i < at_case_.size(); ++i)
      at_case_[i] = after(i, forecast.cases().time[i]);
  }
  double at_case(std::size_t i) const { return at_case_[i]; }
  double at(double time) const { return after(forecast_->cases().count_through(time), time); }

 private:
  double after(std::size_t passed, double time) const {
    if (passed == 0) return time;
    return at_case_[passed - 1] +
           (time - forecast_->cases().time[passed - 1]) / forecast_->censoring.before(passed);
  }

  const Forecast* forecast_;
  Buffer<double> at_case_;
};

}  // namespace

std::string_view why_not_followed_from_start(const Study& study) {
  const Buffer<double>& entry = study.cases().entry;
  if (!entry.empty() && std::ranges::max(entry) > 0)
    return "The method does not allow for delayed entry.";
  return study.why_survival_is_not_observed();
}

std::string_view why_not_observed(const Forecast& forecast, double time) {
  const std::string_view reason = why_not_followed_from_start(*forecast.study);
  return !reason.empty() || forecast.censoring.covers(time)
             ? reason
             : "Nobody was followed beyond this time.";
}

Estimate brier(Forecast& forecast, double time) {
  const std::span<const double> risk = forecast.risk_by(time);
  return forecast.censoring.mean_at(time, [&](std::size_t i, bool had_event) {
    return square(had_event ? 1 - risk[i] : risk[i]);
  });
}

Estimate null_brier(Forecast& forecast, double time) {
  Estimate estimate = observed_risk(forecast, time);
  estimate.other_variance =
      2 * square(variance_of(estimate.influence, forecast.cases()));  // the second order
  for (double& influence : estimate.influence) influence *= 1 - 2 * estimate.value;
  estimate.value *= 1 - estimate.value;
  return estimate;
}

Interval null_brier_limits(double estimate, double error, double z) {
  // The score is 1/4 - d^2, where d is the risk's distance from a half. If the risk's variance is
  // v, the score's is 4 d^2 v + 2 v^2.
  const double squared_distance = std::max(0.0, 0.25 - estimate);
  const double margin =
      z * std::sqrt(std::hypot(squared_distance, error / std::numbers::sqrt2) - squared_distance);
  const double distance = std::sqrt(squared_distance);
  const double peak = estimate + squared_distance;
  return {peak - square(std::min(distance + margin, 0.5)),
          peak - square(distance < margin ? 0 : distance - margin)};
}

Estimate integrated_brier(Forecast& forecast, double time) {
  if (time == 0) return Estimate::missing("There is no span of time to integrate over.");
  const Cases& cases = forecast.cases();
  const std::vector<double> cuts = cuts_up_to(cases, time);
  const std::size_t cells = cuts.size() - 1;
  const WeightedClock clock(forecast);
  std::vector<double> clock_at(cuts.size());
  std::ranges::transform(cuts, clock_at.begin(), [&](double cut) { return clock.at(cut); });
  std::vector<std::vector<Moment>> middles(cells);
  for (std::size_t k = 0; k < cells; ++k)
    middles[k] = forecast.moments((cuts[k] + cuts[k + 1]) / 2);

  Buffer<double> terms(cases.size());
  Buffer<double> stakes(cases.size() + 1, 0.0);
  Matrix waiting_by_cell(cells, cases.size() / kCasesPerTask + 1);  // a column for each task
  forecast.for_each_case([&](std::size_t i, const Curves& curves, std::size_t fold) {
    double waiting = 0;
    double after_event = 0;
    for (std::size_t k = 0; k < cells && (cases.event[i] != 0 || cuts[k] < cases.time[i]); ++k) {
      const double survival = curves.survival(Group::all_causes, middles[k][fold]);
      const double loss = square(1 - survival) *
                          std::max(0.0, std::min(clock.at_case(i), clock_at[k + 1]) - clock_at[k]);
      waiting += loss;
      waiting_by_cell(k, i / kCasesPerTask) += cases.weight[i] * loss;
      after_event +=
          square(survival) * std::max(0.0, cuts[k + 1] - std::max(cuts[k], cases.time[i]));
    }
    after_event *= cases.event[i] / forecast.censoring.before(i);
    terms[i] = (waiting + after_event) / time;
    stakes[i] = cases.weight[i] * after_event / time;
  });
  for (std::size_t task = 0; task < waiting_by_cell.columns(); ++task) {
    for (std::size_t k = 0; k < cells; ++k)
      stakes[cases.count_through(middles[k][0].time)] += waiting_by_cell(k, task) / time;
  }
  return forecast.censoring.mean_of(std::move(terms), stakes);
}

Estimate observed_expected(Forecast& forecast, double time) {
  const std::span<const double> risk = forecast.risk_by(time);
  const double total = forecast.cases().total_weight();
  const double expected = dot(risk, forecast.cases().weight) / total;
  if (!(expected > 1e-12)) return Estimate::missing("The model expects no event by this time.");
  Estimate ratio = observed_risk(forecast, time);
  ratio.value /= expected;
  for (std::size_t i = 0; i < ratio.influence.size(); ++i) {
    ratio.influence[i] =
        (ratio.influence[i] - ratio.value * (risk[i] - expected) / total) / expected;
  }
  return ratio;
}

Estimate calibration_slope(Forecast& forecast, double time) {
  const std::span<const double> risk = forecast.risk_by(time);
  const Censoring& censoring = forecast.censoring;
  const double centre = censoring.value_at(time, [&](std::size_t i, bool) { return risk[i]; });
  const double spread =
      censoring.value_at(time, [&](std::size_t i, bool) { return square(risk[i] - centre); });
  const bool varies = std::ranges::any_of(forecast.members, [&](const Buffer<uint32_t>& fold) {
    return std::ranges::any_of(fold, [&](uint32_t i) { return risk[i] != risk[fold[0]]; });
  });
  if (!varies || !(spread > 1e-20))
    return Estimate::missing(forecast.members.size() > 1
                                 ? "Predictions do not vary within any fold."
                                 : "Everyone has the same prediction.");
  const double observed =
      censoring.value_at(time, [](std::size_t, bool had_event) { return had_event ? 1.0 : 0.0; });
  const double slope = censoring.value_at(time, [&](std::size_t i, bool had_event) {
    return had_event ? risk[i] - centre : 0;
  }) / spread;
  Estimate estimate = censoring.mean_at(time, [&](std::size_t i, bool had_event) {
    return (risk[i] - centre) * ((had_event ? 1 : 0) - observed - slope * (risk[i] - centre)) /
           spread;
  });
  estimate.value = slope;
  return estimate;
}

}  // namespace plateau
