#include "model/quantiles.hpp"

#include <algorithm>

#include "model/areas.hpp"

namespace plateau {
namespace {

/// Places 0 to K - 1 are the K steps. A zero or level tail is one more place, and a smooth tail is
/// very many, each later by a factor that is next to 1. The place after those means never.
class StepCurve {
 public:
  StepCurve(const Curves& curves, Group group)
      : curves_(&curves), group_(group), steps_(curves.steps()) {}

  std::ptrdiff_t never() const { return count() + (steps_.has_smooth_tail ? kTailPlaces : 1); }

  /// A zero tail drops straight after the last step, so the two share a time.
  double time(std::ptrdiff_t place) const {
    if (place == never()) return kInfinity;
    if (place < count()) return steps_[static_cast<std::size_t>(place)];
    return steps_[steps_.times.size() - 1] *
           std::exp(kTailSpacing * static_cast<double>(place - count()));
  }

  double survival(std::ptrdiff_t place) const { return curves_->survival(group_, moment(place)); }

  Interval band(std::ptrdiff_t place, double z) const {
    const Moment at = moment(place);
    return wald_interval(*curves_, Scale::log_log, curves_->survival(group_, at), z,
                         [&](Slope slope) { curves_->survival(group_, at, slope); });
  }

  /// An interval spans a number of steps that grows as the root of their count.
  std::ptrdiff_t first_stride() const {
    return count() < 1000 ? 1 : std::lround(std::sqrt(count()));
  }

 private:
  static constexpr std::ptrdiff_t kTailPlaces = std::ptrdiff_t{1} << 46U;
  static constexpr double kTailSpacing = 1e-12;

  std::ptrdiff_t count() const { return std::ssize(steps_.times); }
  Moment moment(std::ptrdiff_t place) const {
    if (place < count())
      return curves_->moment(steps_.level_after(static_cast<std::size_t>(place)));
    return curves_->moment(steps_.has_smooth_tail ? time(place) : kInfinity);
  }

  const Curves* curves_;
  Group group_;
  StepTimes steps_;
};

/// The first place in (before, at] that has `crossed`, taking it that `at` has and `before` has
/// not.
template <class Test>
std::ptrdiff_t bisect(std::ptrdiff_t before, std::ptrdiff_t at, Test crossed) {
  while (at - before > 1) {
    const std::ptrdiff_t middle = before + (at - before) / 2;
    (crossed(middle) ? at : before) = middle;
  }
  return at;
}

std::ptrdiff_t crossing(const StepCurve& curve, double level) {
  return bisect(-1, curve.never(),
                [&](std::ptrdiff_t place) { return curve.survival(place) <= level; });
}

}  // namespace

double time_of_log_survival(const Curves& curves, Group group, double log_level) {
  if (log_level >= 0) return 0;
  const auto fall_at = [&](double log_time) {
    return -curves.log_survival(group, curves.moment(std::exp(log_time)));
  };
  double low = -std::log(kEndOfTime);
  double high = std::log(kEndOfTime);
  if (curves.life() == nullptr && !(fall_at(high) > -log_level)) return kInfinity;

  // Log cumulative hazard is nearly straight in log time, which suits Newton's method. A step that
  // leaves the bracket is replaced by a bisection, or by a bounded stride while the bracket is
  // vast.
  double x = std::log(time_scale(curves.model())) - 1;
  for (int k = 0; k < 200; ++k) {
    const double fall = fall_at(x);
    (fall < -log_level ? low : high) = x;
    const double time = std::exp(x);
    double step =
        std::log(-log_level / fall) * fall / (time * curves.hazard(group, curves.moment(time)));
    if (std::abs(step) < 1e-9) return std::exp(x + step);
    if (!(x + step > low && x + step < high) || k % 8 == 7) step = (low + high) / 2 - x;
    if (std::abs(step) < 1e-14) break;
    x += std::clamp(step, -2.0 - k, 2.0 + k);
  }
  if (std::isnan(fall_at(high))) return kMissing;  // the life table ran out first
  const double time = std::exp(x);
  return time < kEndOfTime / 2 ? time : kInfinity;
}

double quantile(const Curves& curves, Group group, double probability, Slope slope) {
  if (curves.model().latency->is_stepped()) {
    const StepCurve curve(curves, group);
    return curve.time(crossing(curve, 1 - probability));
  }
  if (probability == 1) return kInfinity;
  const double time = time_of_log_survival(curves, group, std::log1p(-probability));
  if (slope && std::isfinite(time)) {
    const Moment at = curves.moment(time);
    curves.log_survival(group, at, slope * (1 / curves.hazard(group, at)));
  }
  return time;
}

Interval quantile_interval(const Curves& curves, Group group, double probability, double z) {
  const StepCurve curve(curves, group);
  const double level = 1 - probability;
  bool determined = true;
  const auto band = [&](std::ptrdiff_t place) {
    const Interval interval = curve.band(place, z);
    determined &= !std::isnan(interval.lower);
    return interval;
  };
  const auto lower_crossed = [&](std::ptrdiff_t place) { return band(place).lower <= level; };
  const auto upper_crossed = [&](std::ptrdiff_t place) { return band(place).upper <= level; };

  // The limits need not be monotone, so search outwards from the estimate in growing strides.
  const std::ptrdiff_t estimate = crossing(curve, level);
  std::ptrdiff_t inner = estimate;
  std::ptrdiff_t outer = estimate - 1;
  for (std::ptrdiff_t stride = curve.first_stride(); outer >= 0 && lower_crossed(outer);
       stride *= 2) {
    inner = outer;
    outer = std::max<std::ptrdiff_t>(-1, outer - stride);
  }
  const std::ptrdiff_t lower = bisect(outer, inner, lower_crossed);

  inner = estimate - 1;
  outer = estimate;
  for (std::ptrdiff_t stride = curve.first_stride(); outer < curve.never() && !upper_crossed(outer);
       stride *= 2) {
    inner = outer;
    outer = std::min(curve.never(), outer + stride);
  }
  const std::ptrdiff_t upper = bisect(inner, outer, upper_crossed);
  return determined ? Interval{curve.time(lower), curve.time(upper)} : Interval{};
}

}  // namespace plateau
