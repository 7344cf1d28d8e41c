#include "evaluation/prediction_curves.hpp"

#include "evaluation/discrimination.hpp"
#include "nonparametric/kaplan_meier.hpp"
#include "numerics/ranking.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kHistogramBars = 20;

/// Splits the cases by their score into about `count` groups of equal weight, never within a tie.
std::vector<Buffer<uint32_t>> group_by_score(const Cases& cases, std::span<const double> scores,
                                             std::size_t count, Job& job) {
  const SortedRows sorted = sort_by_score(cases.positions(), scores, job);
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

}  // namespace

Table calibration(Analysis& analysis) {
  const Study& study = analysis.study().as_observed();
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
  const SortedRows sorted = sort_by_score(cases.positions(), lowest_first, analysis.job);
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
  if (const std::string_view reason = study.why_rows_are_not_patients(); !reason.empty())
    fail(Fault::option, "Patients' predictions cannot be counted. ", reason);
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
