#include "evaluation/diagnostics.hpp"

#include "evaluation/forecast.hpp"
#include "nonparametric/kaplan_meier.hpp"
#include "numerics/ranking.hpp"
#include "numerics/ticks.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kCurvePoints = 120;
constexpr double kEventsPerSpan = 15;

void sort_distinct(std::vector<double>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// The mean survival of some cases, and that of the uncured among them, at each time.
std::array<std::vector<double>, 2> mean_curves(const Study& study,
                                               std::span<const uint32_t> positions,
                                               std::span<const double> times, Job& job) {
  std::vector<Moment> moments(times.size());
  std::ranges::transform(times, moments.begin(),
                         [&](double time) { return study.model().latency->moment(time); });
  // In each task's column: the sums of survival, of the survival of the uncured, and of both
  // weights.
  Matrix sums(2 * times.size() + 2, positions.size() / kCasesPerTask + 1);
  job.for_ranges(positions.size(), kCasesPerTask, [&](Range range) {
    const std::span<double> sum = sums.column(range.begin / kCasesPerTask);
    for (const uint32_t i : positions.subspan(range.begin, range.size())) {
      const Curves curves = study.curves(i);
      // A late entrant also stands for those like them who did not last until entry.
      const double entry = study.cases().entry_of(i);
      const double weight =
          study.cases().weight[i] /
          (entry > 0 ? curves.survival(Group::all_causes, curves.moment(entry)) : 1);
      const double uncured = weight * (1 - curves.cure());
      for (std::size_t k = 0; k < times.size(); ++k) {
        sum[k] += weight * curves.survival(Group::all_causes, moments[k]);
        sum[times.size() + k] += uncured * curves.survival(Group::uncured, moments[k]);
      }
      sum[2 * times.size()] += weight;
      sum.back() += uncured;
    }
  });
  for (std::size_t task = 1; task < sums.columns(); ++task)
    add_scaled(sums.column(0), 1, sums.column(task));
  std::array<std::vector<double>, 2> means{std::vector<double>(times.size()),
                                           std::vector<double>(times.size())};
  for (std::size_t who = 0; who < 2; ++who) {
    add_scaled(means[who], 1 / sums(2 * times.size() + who, 0),
               sums.column(0).subspan(who * times.size(), times.size()));
  }
  return means;
}

/// Each case's cumulative hazard over its time under observation.
Buffer<double> cox_snell_residuals(const Study& study, Job& job) {
  const Cases& cases = study.cases();
  Buffer<double> values(cases.size());
  job.for_ranges(cases.size(), kCasesPerTask, [&](Range range) {
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const Curves curves = study.curves(i);
      const double at_entry =
          cases.entry_of(i) > 0
              ? curves.log_survival(Group::all_causes, curves.moment(cases.entry[i]))
              : 0;
      values[i] = std::max(
          0.0, at_entry - curves.log_survival(Group::all_causes, curves.moment(cases.time[i])));
    }
  });
  return values;
}

}  // namespace

Table fitted_curves(Analysis& analysis) {
  const Study& study = analysis.study().as_observed();
  const double z = analysis.z();
  RowWriter table({words("group"), "time", "at_risk", "kaplan_meier", "lower", "upper", "fitted"});
  for (const auto& [name, positions, cases] : analysis.groups()) {
    const double end = cases.time.back();
    std::vector<double> times = cases.event_times(kCurvePoints);
    std::ranges::copy(round_ticks(0, study.cases().time.back(), 50), std::back_inserter(times));
    std::erase_if(times, [end](double time) { return time > end; });
    times.push_back(end);
    sort_distinct(times);
    const SurvivalCurve curve(cases);
    const std::vector<double> fitted = mean_curves(study, positions, times, analysis.job)[0];
    for (std::size_t k = 0; k < times.size(); ++k) {
      const CurvePoint point = curve.at(times[k]);
      table.add({name, times[k], point.at_risk, point.estimate, point.limit(-z), point.limit(z),
                 fitted[k]});
    }
  }
  return table.finish();
}

Table fitted_hazards(Analysis& analysis) {
  const Study& study = analysis.study().as_observed();
  const double z = analysis.z();
  RowWriter table({words("group"), "from", "to", "events", "observed", "lower", "upper", "fitted",
                   "fitted_uncured"});
  for (const auto& [name, positions, cases] : analysis.groups()) {
    std::vector<double> cuts = cases.event_times(static_cast<std::size_t>(
        std::clamp(dot(cases.event, cases.weight) / kEventsPerSpan, 1.0, 12.0)));
    cuts.insert(cuts.end(), {0, cases.time.back()});
    sort_distinct(cuts);
    const SurvivalCurve curve(cases);
    const auto [everyone, uncured] = mean_curves(study, positions, cuts, analysis.job);
    for (std::size_t k = 0; k + 1 < cuts.size(); ++k) {
      const auto rate = [&](double before, double after) {
        return after > 0 ? std::log(before / after) / (cuts[k + 1] - cuts[k]) : kMissing;
      };
      const CurvePoint start = curve.at(cuts[k]);
      const CurvePoint end = curve.at(cuts[k + 1]);
      const double observed = rate(start.estimate, end.estimate);
      const double greenwood = end.variance / (end.estimate * end.estimate) -
                               start.variance / (start.estimate * start.estimate);
      const double factor =
          std::exp(z * std::sqrt(greenwood) / std::log(start.estimate / end.estimate));
      table.add({name, cuts[k], cuts[k + 1], end.events - start.events, observed, observed / factor,
                 observed * factor, rate(everyone[k], everyone[k + 1]),
                 rate(uncured[k], uncured[k + 1])});
    }
  }
  return table.finish();
}

Table residuals(Analysis& analysis) {
  const Study& study = analysis.study().as_observed();
  const Cases& cases = study.cases();
  const Buffer<double> expected = cox_snell_residuals(study, analysis.job);
  const Buffer<uint32_t> case_of_row = cases.positions_by_row(analysis.data().row_count());
  RowWriter table({"row", "time", "event", "cox_snell", "martingale", "deviance",
                   "posterior_uncured", words("note")});
  for (std::size_t row = 0; row < case_of_row.size(); ++row) {
    const uint32_t i = case_of_row[row];
    if (i == Cases::kNotACase) {
      table.add({as_number(row + 1), kMissing, kMissing, kMissing, kMissing, kMissing, kMissing,
                 "It has a gap, an unknown level or no weight."});
      continue;
    }
    const bool had_event = cases.event[i] != 0;
    const double martingale = cases.event[i] - expected[i];
    const double deviance =
        std::sqrt(std::max(0.0, -2 * (martingale + (had_event ? std::log(expected[i]) : 0))));
    table.add({as_number(row + 1), cases.time[i], cases.event[i], expected[i], martingale,
               std::copysign(deviance, martingale),
               study.is_relative() ? kMissing
                                   : posterior_uncured(study.curves(i), cases.time[i], had_event),
               ""});
  }
  return table.finish();
}

Table cox_snell_curve(Analysis& analysis) {
  const Study& study = analysis.study().as_observed();
  Cases cases = study.cases();
  cases.entry.clear();
  cases.time = cox_snell_residuals(study, analysis.job);
  cases = cases.select(sort_rows(cases.positions(), cases.time, analysis.job).rows);
  const SurvivalCurve curve(cases);
  RowWriter table({"residual", "cumulative_hazard", "lower", "upper"});
  const double z = analysis.z();
  for (const double residual : cases.event_times(2 * kCurvePoints)) {
    const CurvePoint point = curve.at(residual);
    if (point.estimate > 0)
      table.add({residual, -std::log(point.estimate), -std::log(point.limit(z)),
                 -std::log(point.limit(-z))});
  }
  return table.finish();
}

}  // namespace plateau
