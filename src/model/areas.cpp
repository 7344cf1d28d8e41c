#include "model/areas.hpp"

#include "numerics/quadrature.hpp"

namespace plateau {
namespace {

constexpr double kRelativeTolerance = 1e-10;

/// Panels grow by this factor, so that a fall at any time scale lies well inside one of them.
constexpr double kPanelGrowth = 4;

}  // namespace

double area(const Curves& curves, Group group, double from, double to, Kernel kernel, Slope slope) {
  if (from >= to) return 0;
  const double log_start = curves.log_survival(group, curves.moment(from));
  const auto integrand = [&](double time) {
    const Moment at = curves.moment(time);
    // From time 0, survival itself is quicker than its log, and as good.
    double value = from == 0 ? curves.survival(group, at)
                             : std::exp(curves.log_survival(group, at) - log_start);
    if (kernel.discount_rate != 0) value *= std::exp(-kernel.discount_rate * (time - from));
    return kernel.expected_hazard ? value * curves.hazard(Group::expected, at) : value;
  };
  const auto add_slopes = [&](double left, double right) {
    if (!slope) return;
    for_each_gauss_node(left, right, [&](double time, double weight) {
      curves.add_log_survival_slopes(group, curves.moment(time),
                                     slope * (weight * integrand(time)));
    });
  };
  const double scale = std::min(time_scale(curves.model()), to - from);
  if (std::isinf(to) && curves.life() == nullptr &&
      integrand(kEndOfTime) * kEndOfTime > 1e-6 * scale)
    return kInfinity;

  double sum = 0;
  double reach = scale / 256;
  for (double left = from; left < std::min(to, kEndOfTime);) {
    while (from + reach <= left) reach *= kPanelGrowth;
    const double right = std::min({to, from + reach, curves.next_break(group, left)});
    const double rough = gauss_integral(left, right, integrand);
    const double least = kernel.expected_hazard ? 1e-3 : scale / 16;
    sum += refine_integral(left, right, rough, kRelativeTolerance * (least + sum + rough),
                           integrand, add_slopes);
    left = right;
    if (!(integrand(left) * left > 1e-3 * kRelativeTolerance * sum) && !kernel.expected_hazard)
      break;
    if (kernel.expected_hazard && curves.log_survival(group, curves.moment(left)) - log_start < -30)
      break;
  }
  if (slope && from > 0) curves.add_log_survival_slopes(group, curves.moment(from), slope * -sum);
  return sum;
}

double area_up_to(const Curves& curves, Group group, double to, Slope slope) {
  if (!curves.model().latency->is_stepped()) return area(curves, group, 0, to, {}, slope);
  const StepTimes steps = curves.steps();
  const std::size_t last = steps.times.size() - 1;
  double sum = std::min(to, steps[0]);
  const auto add = [&](double at, double width) {
    sum += width * curves.survival(group, curves.moment(at), slope * width);
  };
  for (std::size_t k = 0; k < last && steps[k] < to; ++k)
    add(steps.level_after(k), std::min(to, steps[k + 1]) - steps[k]);
  if (to <= steps[last]) return sum;
  if (!steps.has_smooth_tail) {
    add(to, to - steps[last]);
    return sum;
  }
  const double level = curves.survival(group, curves.moment(steps[last]));
  if (level == 0) return sum;
  const double tail = area(curves, group, steps[last], to, {}, slope * level);
  return sum + tail * curves.survival(group, curves.moment(steps[last]), slope * tail);
}

}  // namespace plateau
