#include "model/quantiles.hpp"

#include <algorithm>

namespace plateau {
namespace {

/// Places 0 to K - 1 are the K steps, place K is the tail after them, and K + 1 means never.
class StepCurve {
 public:
  StepCurve(const Curves& curves, Group group)
      : curves_(&curves), group_(group), times_(curves.model().latency->step_times()) {}

  std::ptrdiff_t never() const { return std::ssize(times_) + 1; }

  /// A zero tail drops straight after the last step, so the two share a time.
  double time(std::ptrdiff_t place) const {
    if (place == never()) return kInfinity;
    return times_[std::min(static_cast<std::size_t>(place), times_.size() - 1)];
  }

  double survival(std::ptrdiff_t place, Slope slope = {}) const {
    const double at = place < std::ssize(times_) ? time(place) : kInfinity;
    return curves_->survival(group_, curves_->model().latency->moment(at), slope);
  }

  Interval band(std::ptrdiff_t place, double z) const {
    return wald_interval(*curves_, Scale::log_log, survival(place), z,
                         [&](Slope slope) { survival(place, slope); });
  }

 private:
  const Curves* curves_;
  Group group_;
  std::span<const double> times_;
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

double quantile(const Curves& curves, Group group, double probability) {
  const StepCurve curve(curves, group);
  return curve.time(crossing(curve, 1 - probability));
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
  for (std::ptrdiff_t stride = 1; outer >= 0 && lower_crossed(outer); stride *= 2) {
    inner = outer;
    outer = std::max<std::ptrdiff_t>(-1, outer - stride);
  }
  const std::ptrdiff_t lower = bisect(outer, inner, lower_crossed);

  inner = estimate - 1;
  outer = estimate;
  for (std::ptrdiff_t stride = 1; outer < curve.never() && !upper_crossed(outer); stride *= 2) {
    inner = outer;
    outer = std::min(curve.never(), outer + stride);
  }
  const std::ptrdiff_t upper = bisect(inner, outer, upper_crossed);
  return determined ? Interval{curve.time(lower), curve.time(upper)} : Interval{};
}

}  // namespace plateau
