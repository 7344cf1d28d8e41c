#include "model/parametric_latency.hpp"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// Stands in for time 0, at which a hazard is a limit.
constexpr double kEarliest = 1e-200;

}  // namespace

const Distribution& require_distribution(const Model& model, std::string_view what) {
  const auto* latency = dynamic_cast<const ParametricLatency*>(model.latency.get());
  if (latency == nullptr)
    fail(Fault::option, what,
         " needs one of the parametric families as latency_model, but this model's curve ",
         model.latency->is_stepped() ? "moves in steps." : "is not one of them.");
  return latency->distribution();
}

// A moment's baseline is its log time.
Moment ParametricLatency::moment(double time) const {
  return {time, std::log(std::max(time, kEarliest))};
}

bool ParametricLatency::prepare(LatencyState& state) const {
  state.derived[0] = 0;
  return !distribution_.is_spline() || find_peaks(state);
}

// The fit keeps a spline rising at every row it sees, but not between rows or for a new patient.
// Wherever it would fall, the curve is held at its last peak. `derived` is the number of peaks,
// then their log times.
bool ParametricLatency::find_peaks(LatencyState& state) const {
  const Knots knots = distribution_.knots();
  const auto slope_at = [&](double y) { return distribution_.spline(y, state.predictors)[1]; };
  double left = slope_at(knots[0]);
  if (!(left > 0)) return false;  // survival would not start from 1
  std::size_t peaks = 0;
  for (std::size_t k = 1; k < knots.size(); ++k) {
    // Between two knots the slope is left + b x + a x^2, for x from 0 to 1. Find where it turns
    // negative.
    const double right = slope_at(knots[k]);
    const double a = 2 * (left + right) - 4 * slope_at((knots[k - 1] + knots[k]) / 2);
    const double b = right - left - a;
    const double root = std::sqrt(b * b - 4 * a * left);
    const double x = b < 0 ? 2 * left / (root - b) : -(b + root) / (2 * a);
    if (x >= 0 && x < 1) state.derived[++peaks] = std::lerp(knots[k - 1], knots[k], x);
    left = right;
  }
  state.derived[0] = static_cast<double>(peaks);
  return true;
}

Moment ParametricLatency::highest_so_far(const LatencyState& state, const Moment& at) const {
  Moment best = at;
  for (std::size_t k = 1;
       static_cast<double>(k) <= state.derived[0] && state.derived[k] < at.baseline; ++k) {
    const double peak = state.derived[k];
    if (distribution_.spline(peak, state.predictors)[0] >
        distribution_.spline(best.baseline, state.predictors)[0]) {
      best = {std::exp(peak), peak};
    }
  }
  return best;
}

/// A latent-cure spline ends at its last knot, or sooner if it reaches 0 sooner.
bool ParametricLatency::has_ended(const LatencyState& state, const Moment& highest) const {
  return distribution_.info().knots == KnotRule::latent_spline &&
         distribution_.spline(highest.baseline, state.predictors)[0] >= 0;
}

double ParametricLatency::cumulative_hazard(const LatencyState& state, const Moment& at) const {
  if (at.time == 0) return 0;
  if (distribution_.monotone_form().zero_tail && at.time > breaks().back()) return kInfinity;
  if (!distribution_.is_spline())
    return -distribution_.log_survival(at.time, at.baseline, state.predictors);
  const Moment highest = highest_so_far(state, at);
  return has_ended(state, highest)
             ? kInfinity
             : -distribution_.log_survival(highest.time, highest.baseline, state.predictors);
}

double ParametricLatency::log_hazard(const LatencyState& state, const Moment& at) const {
  if (highest_so_far(state, at).time != at.time || has_ended(state, at)) return -kInfinity;
  const double value =
      distribution_.log_hazard(std::max(at.time, kEarliest), at.baseline, state.predictors);
  if (at.time > 0 || std::isinf(value)) return value;
  const Moment early = moment(std::sqrt(kEarliest));
  const double trend =
      value - distribution_.log_hazard(early.time, early.baseline, state.predictors);
  return std::abs(trend) < 1e-9 ? value : trend * kInfinity;
}

void ParametricLatency::add_slopes(const LatencyState& state, const Moment& at,
                                   const LatencySlope& slope) const {
  const Moment highest = highest_so_far(state, at);
  const LifetimeSlopes found =
      distribution_.slopes(std::max(highest.time, kEarliest), highest.baseline, state.predictors);
  for (std::size_t j = 0; j < distribution_.parameter_count(); ++j) {
    if (slope.by_cumulative_hazard != 0 && at.time > 0)
      slope.predictors[j] -= slope.by_cumulative_hazard * found.log_survival[j];
    if (slope.by_log_hazard != 0) slope.predictors[j] += slope.by_log_hazard * found.log_hazard[j];
  }
}

Document ParametricLatency::save() const {
  Document::Fields fields{{"kind", std::string("distribution")},
                          {"family", std::string(distribution_.info().name)},
                          {"knots", Document::of_numbers(distribution_.knot_times())}};
  if (distribution_.is_monotone()) fields["odds_rate"] = distribution_.monotone_form().odds_rate;
  if (distribution_.monotone_form().zero_tail) fields["tail"] = std::string("zero");
  return fields;
}

std::unique_ptr<const Latency> ParametricLatency::load(const Document& saved,
                                                       std::size_t predictor_count) {
  const std::string& family = saved["family"].text();
  std::vector<double> knots = saved["knots"].numbers();
  require_sound(
      std::ranges::count(kFamilyNames, family) == 1 && knots_suit(family_info(family).knots, knots),
      "its distribution is not known");
  const double odds_rate = saved.has("odds_rate") ? saved["odds_rate"].number() : 0;
  require_sound(odds_rate >= 0, "its odds rate is negative");
  auto latency = std::make_unique<ParametricLatency>(
      Distribution(family, std::move(knots), {odds_rate, saved.has("tail")}));
  require_sound(latency->distribution_.parameter_count() == predictor_count,
                "a parameter is missing");
  return latency;
}

}  // namespace plateau
