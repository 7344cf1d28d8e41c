#include "evaluation/metrics.hpp"

#include "evaluation/accuracy.hpp"
#include "evaluation/discrimination.hpp"

namespace plateau {
namespace {

using When = MetricKind::When;

constexpr std::size_t kTimesPerPass = 5;

constexpr std::array kMetrics{
    MetricKind{"brier", When::each_time, Scale::logit, brier},
    MetricKind{"null_brier", When::each_time, Scale::logit, null_brier, null_brier_limits},
    MetricKind{"integrated_brier", When::last_time, Scale::logit, integrated_brier},
    MetricKind{"observed_expected", When::each_time, Scale::log, observed_expected},
    MetricKind{"calibration_slope", When::each_time, Scale::identity, calibration_slope},
    MetricKind{"concordance", When::last_time, Scale::logit, concordance},
    MetricKind{"auc", When::untimed, Scale::logit, cure_auc},
    MetricKind{"k_index", When::untimed, Scale::logit, k_index},
    MetricKind{"c_index", When::untimed, Scale::logit, latency_concordance}};

Estimate measure_one(const MetricRequest& metric, Forecast& forecast) {
  const std::string_view reason = metric.kind->when == When::untimed
                                      ? forecast.study->why_rows_are_not_patients()
                                      : why_not_observed(forecast, metric.time);
  if (!reason.empty()) return Estimate::missing(reason);
  Estimate estimate = metric.kind->measure(forecast, metric.time);
  if (std::isnan(estimate.value) && estimate.reason.empty())
    return Estimate::missing("A prediction is undefined.");
  return estimate;
}

Finding find(const MetricRequest& metric, std::span<Forecast> forecasts) {
  Estimate first = measure_one(metric, forecasts[0]);
  Finding finding{{first.value, kMissing}, kMissing, first.reason};
  if (forecasts.size() == 2) {
    const Estimate second = measure_one(metric, forecasts[1]);
    finding.values[1] = second.value;
    if (finding.note.empty()) finding.note = second.reason;
    if (finding.note.empty() && metric.kind->when == When::untimed) {
      finding.note =
          "Each model weights the patients by its own chances of cure, so the difference has no "
          "interval.";
    }
    if (!finding.note.empty()) return finding;
    add_scaled(first.influence, -1, second.influence);
    first.other_variance = 0;
  }
  finding.variance = variance_of(first.influence, forecasts[0].cases()) + first.other_variance;
  return finding;
}

}  // namespace

Interval MetricKind::limits(double estimate, double error, double z) const {
  if (own_limits != nullptr) return own_limits(estimate, error, z);
  const double stretch = scale_slope(scale, estimate);
  return stretch > 0 && std::isfinite(stretch) ? widen(scale, estimate, z * error * stretch)
                                               : widen(Scale::identity, estimate, z * error);
}

std::vector<MetricRequest> request_metrics(std::span<const double> times, double horizon,
                                           std::initializer_list<std::string_view> names) {
  std::vector<MetricRequest> requests;
  const auto add = [&](When when, double time) {
    for (const MetricKind& kind : kMetrics) {
      if (kind.when == when && (names.size() == 0 || std::ranges::count(names, kind.name) > 0))
        requests.push_back({&kind, time});
    }
  };
  for (const double time : times) add(When::each_time, time);
  add(When::last_time, horizon);
  add(When::untimed, kMissing);
  return requests;
}

std::vector<Finding> measure(std::span<const MetricRequest> metrics,
                             std::span<Forecast> forecasts) {
  Job& job = *forecasts[0].job;
  std::vector<Finding> findings(metrics.size());
  for (std::size_t begin = 0, end = 0; begin < metrics.size(); begin = end) {
    job.report("Evaluating", static_cast<double>(begin) / static_cast<double>(metrics.size()));
    // The metrics of a few times share one pass over the patients, and then run side by side.
    std::vector<double> times;
    for (; end < metrics.size() && metrics[end].kind->when == When::each_time; ++end) {
      if (!times.empty() && metrics[end].time == times.back()) continue;
      if (times.size() == kTimesPerPass) break;
      times.push_back(metrics[end].time);
    }
    if (times.empty()) {
      findings[end++] = find(metrics[begin], forecasts);
      continue;
    }
    for (Forecast& forecast : forecasts) forecast.prepare_risks(times);
    job.for_each_of(end - begin, forecasts[0].cases().size(), [&](std::size_t k) {
      findings[begin + k] = find(metrics[begin + k], forecasts);
    });
  }
  return findings;
}

}  // namespace plateau
