#include "evaluation/diagnostics.hpp"

#include <numeric>

#include "evaluation/discrimination.hpp"
#include "nonparametric/kaplan_meier.hpp"
#include "numerics/ranking.hpp"
#include "numerics/ticks.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kCurvePoints = 120;
constexpr std::size_t kHistogramBars = 20;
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

Buffer<uint32_t> all_positions(const Cases& cases) {
  Buffer<uint32_t> positions(cases.size());
  std::iota(positions.begin(), positions.end(), 0U);
  return positions;
}

/// Splits the cases by their score into about `count` groups of equal weight, never within a tie.
std::vector<Buffer<uint32_t>> group_by_score(const Cases& cases, std::span<const double> scores,
                                             std::size_t count, Job& job) {
  const SortedRows sorted = sort_by_score(all_positions(cases), scores, job);
  const double share = cases.total_weight() / as_number(count);
  std::vector<std::size_t> group_of_case(cases.size());
  double below = 0;
  for_each_tie(sorted.values, [&](Range tie) {
    const std::span<const uint32_t> tied = std::span(sorted.rows).subspan(tie.begin, tie.size());
    double weight = 0;
    for (const uint32_t i : tied) weight += cases.weight[i];
    for (const uint32_t i : tied)
      group_of_case[i] =
          std::min(count - 1, static_cast<std::size_t>((below + weight / 2) / share));
    below += weight;
  });
  std::vector<Buffer<uint32_t>> groups(count);
  for (uint32_t i = 0; i < cases.size(); ++i) groups[group_of_case[i]].push_back(i);
  std::erase_if(groups, [](const Buffer<uint32_t>& group) { return group.empty(); });
  return groups;
}

const Study& observable_study(Analysis& analysis) {
  analysis.study().require_observed_survival();
  return analysis.study();
}

}  // namespace

Table fitted_curves(Analysis& analysis) {
  const Study& study = observable_study(analysis);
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
  const Study& study = observable_study(analysis);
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
  const Study& study = observable_study(analysis);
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
  const Study& study = observable_study(analysis);
  Cases cases = study.cases();
  cases.entry.clear();
  cases.time = cox_snell_residuals(study, analysis.job);
  cases = cases.select(sort_rows(all_positions(cases), cases.time, analysis.job).rows);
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

Table calibration(Analysis& analysis) {
  const Study& study = observable_study(analysis);
  Forecast forecast(study, {&study.model()}, {}, false, analysis.job);
  const Cases& cases = study.cases();
  const auto count =
      static_cast<std::size_t>(std::clamp(dot(cases.event, cases.weight) / 30, 3.0, 10.0));
  const double z = analysis.z();
  RowWriter table({"time", "group", "n", "predicted", "observed", "lower", "upper", words("note")});
  for (const double time : analysis.times()) {
    const std::span<const double> risk = forecast.risk_by(time);
    double number = 0;
    for (const Buffer<uint32_t>& group : group_by_score(cases, risk, count, analysis.job)) {
      const Cases members = cases.select(group);
      double predicted = 0;
      for (const uint32_t i : group) predicted += cases.weight[i] * risk[i];
      const CurvePoint point = SurvivalCurve(members).at(time);
      table.add({time, ++number, members.total_weight(), predicted / members.total_weight(),
                 1 - point.estimate, 1 - point.limit(z), 1 - point.limit(-z),
                 std::isnan(point.estimate) ? "Nobody in the group was followed this long." : ""});
    }
  }
  return table.finish();
}

Table roc_curve(Analysis& analysis) {
  const Study& study = analysis.study();
  if (const std::string_view reason = why_no_cure_status(study); !reason.empty())
    fail(Fault::option, "There is no ROC curve. ", reason);
  const Forecast forecast(study, {&study.model()}, {}, false, analysis.job);
  const Cases& cases = study.cases();
  const double all_uncured = dot(cases.weight, forecast.posterior);
  const double all_cured = cases.total_weight() - all_uncured;
  if (!(std::min(all_uncured, all_cured) > 1e-9 * cases.total_weight())) {
    fail(Fault::data,
         "There is no ROC curve, since the model takes all of these patients for cured, or all for "
         "uncured.");
  }
  Buffer<double> lowest_first(cases.size());
  std::ranges::transform(forecast.incidence, lowest_first.begin(), std::negate());
  const SortedRows sorted = sort_by_score(all_positions(cases), lowest_first, analysis.job);
  RowWriter table({"threshold", "sensitivity", "specificity"});
  table.add({kMissing, 0.0, 1.0});
  double uncured = 0;
  double cured = 0;
  for_each_tie(sorted.values, [&](Range tie) {
    for (const uint32_t i : std::span(sorted.rows).subspan(tie.begin, tie.size())) {
      uncured += cases.weight[i] * forecast.posterior[i];
      cured += cases.weight[i] * (1 - forecast.posterior[i]);
    }
    table.add({forecast.uncured[sorted.rows[tie.begin]], std::min(1.0, uncured / all_uncured),
               std::max(0.0, 1 - cured / all_cured)});
  });
  return table.finish();
}

Table prediction_histogram(Analysis& analysis) {
  const Study& study = analysis.study();
  Forecast forecast(study, {&study.model()}, {}, false, analysis.job);
  const bool of_cure = study.model().has_cure();
  const double time = of_cure ? kMissing : analysis.times().back();
  const std::span<const double> complements = of_cure ? forecast.uncured : forecast.risk_by(time);
  std::array<double, kHistogramBars> counts{};
  for (std::size_t i = 0; i < complements.size(); ++i) {
    counts[std::min(kHistogramBars - 1,
                    static_cast<std::size_t>((1 - complements[i]) * kHistogramBars))] +=
        study.cases().weight[i];
  }
  RowWriter table({words("quantity"), "time", "from", "to", "n"});
  for (std::size_t bar = 0; bar < kHistogramBars; ++bar) {
    table.add({of_cure ? "cure" : "survival", time, as_number(bar) / kHistogramBars,
               as_number(bar + 1) / kHistogramBars, counts[bar]});
  }
  return table.finish();
}

}  // namespace plateau
