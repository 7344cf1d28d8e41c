#include "nonparametric/kaplan_meier.hpp"

#include <cmath>

#include "numerics/ranking.hpp"

namespace plateau {
namespace {

Cases with_either_event(Cases cases, std::span<const double> competing) {
  for (std::size_t i = 0; i < cases.size(); ++i)
    cases.event[i] = std::max(cases.event[i], competing[i]);
  return cases;
}

}  // namespace

double CurvePoint::limit(double z) const {
  if (estimate == 1) return 1;
  if (!(estimate > 0)) return kMissing;
  return std::pow(estimate, std::exp(z * std::sqrt(variance) / (estimate * std::log(estimate))));
}

SurvivalCurve::SurvivalCurve(const Cases& cases) {
  cases.require_exact_times("The Kaplan-Meier curve");
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (cases.entry_of(i) > 0) entries_.emplace_back(cases.entry[i], cases.weight[i]);
  }
  std::ranges::sort(entries_);
  for (std::size_t k = entries_.size(); k-- > 1;) entries_[k - 1].second += entries_[k].second;

  Buffer<double> remaining(cases.size() + 1, 0.0);  // summed backwards, so never a difference
  for (std::size_t i = cases.size(); i-- > 0;) remaining[i] = remaining[i + 1] + cases.weight[i];
  CurvePoint point;
  double greenwood = 0;
  for_each_tie(cases.time, [&](Range tie) {
    double events = 0;
    for (std::size_t i = tie.begin; i < tie.end; ++i) {
      events += cases.weight[i] * cases.event[i];
      point.censored += cases.weight[i] * (1 - cases.event[i]);
    }
    point.time = cases.time[tie.begin];
    point.at_risk = remaining[tie.begin] - still_to_enter(point.time);
    point.events += events;
    if (events > 0) {
      const double spared = point.at_risk - events > 1e-12 * events ? point.at_risk - events : 0;
      point.estimate *= spared / point.at_risk;
      greenwood += events / (point.at_risk * spared);
      point.variance = point.estimate * point.estimate * greenwood;
    }
    points_.push_back(point);
  });
}

SurvivalCurve::SurvivalCurve(const Cases& cases, std::span<const double> competing)
    : SurvivalCurve(cases) {
  const SurvivalCurve either(with_either_event(cases, competing));
  // The delta-method variance of the incidence F is a polynomial in F: a F^2 + b F + c.
  double a = 0;
  double b = 0;
  double c = 0;
  double incidence = 0;
  CurvePoint either_before;
  double events_before = 0;
  for (std::size_t k = 0; k < points_.size(); ++k) {
    CurvePoint& point = points_[k];
    const double n = point.at_risk;
    const double own = point.events - events_before;
    const double any = either.points_[k].events - either_before.events;
    if (any > 0) {
      const double jump = either_before.estimate * own / n;
      const double greenwood = either.points_[k].estimate > 0 ? any / (n * (n - any)) : 0;
      incidence += jump;
      a += greenwood;
      b -= 2 * (greenwood * incidence + jump / n);
      c += incidence * (greenwood * incidence + 2 * jump / n) +
           jump * either_before.estimate * (n - own) / (n * n);
    }
    point.estimate = std::max(0.0, 1 - incidence);
    point.variance = std::max(0.0, (a * incidence + b) * incidence + c);
    point.censored = either.points_[k].censored;
    events_before = point.events;
    either_before = either.points_[k];
  }
}

double SurvivalCurve::still_to_enter(double time) const {
  const auto next = std::ranges::lower_bound(entries_, time, {}, &std::pair<double, double>::first);
  return next == entries_.end() ? 0 : next->second;
}

CurvePoint SurvivalCurve::at(double time) const {
  const auto next = std::ranges::lower_bound(points_, time, {}, &CurvePoint::time);
  if (next != points_.end() && next->time == time) return *next;
  CurvePoint point = next == points_.begin() ? CurvePoint{} : *(next - 1);
  point.time = time;
  point.at_risk =
      next == points_.end() ? 0 : next->at_risk + still_to_enter(next->time) - still_to_enter(time);
  if (next == points_.end() && point.estimate > 0) point.estimate = point.variance = kMissing;
  return point;
}

double SurvivalCurve::median() const {
  const auto first_below = [&](double level) {
    return std::ranges::find_if(
        points_, [level](const CurvePoint& point) { return point.estimate < level; });
  };
  const auto reached = first_below(0.5 + 1e-9);
  if (reached == points_.end()) return kMissing;
  // Where the curve is level at exactly a half, take the middle of that stretch.
  const auto left = first_below(0.5 - 1e-9);
  return (reached->time + (left == points_.end() ? reached : left)->time) / 2;
}

}  // namespace plateau
