#include "estimators/accelerated/fit.hpp"

#include "estimators/accelerated/estimate.hpp"
#include "estimators/fit.hpp"
#include "estimators/fit_report.hpp"
#include "model/accelerated_latency.hpp"
#include "nonparametric/follow_up.hpp"

namespace plateau {
namespace {

/// A row censored at time 0 says nothing, and has no log time.
Buffer<uint32_t> rows_after_zero(const Sample& sample) {
  Buffer<uint32_t> rows = sample.rows;
  const ColumnNumbers& time = sample.outcomes.time;
  std::erase_if(rows, [&](uint32_t row) {
    if (time.values()[row] == 0 && sample.outcomes.event[row] != 0) {
      time.column().fail_at(row,
                            "the event is at time 0, which has no log. Give it a small positive "
                            "time, such as half the unit, or use latency_model cox.");
    }
    return time.values()[row] == 0;
  });
  return rows;
}

/// The incidence's flat directions, among all the coefficients.
Uncertainty divergence_only(const Covariance& incidence, std::size_t size) {
  Covariance padded{Matrix(size, size), Matrix(size, incidence.flat.columns())};
  for (const auto& [from, to] :
       {std::pair(&incidence.regular, &padded.regular), std::pair(&incidence.flat, &padded.flat)}) {
    for (std::size_t j = 0; j < from->columns(); ++j)
      std::ranges::copy(from->column(j), to->column(j).begin());
  }
  return {std::move(padded), {}, Coverage::nothing};
}

}  // namespace

Model fit_accelerated(bool by_ranks, const Table& data, OptionReader& options, Job& job,
                      const Refit& refit) {
  Model model;
  SampleSpec spec = read_common_options(options, model, refit);
  spec.designs.back().baseline_is_intercept = true;
  const std::string name = concat("latency_model ", options.text(kLatencyModel));
  refuse_what_needs_a_distribution(model, options);
  if (model.structure == Structure::nonmixture || (!model.has_cure() && !by_ranks)) {
    fail(Fault::option, "Option structure cannot be ", options.text(kStructure), " with ", name,
         ".");
  }
  const auto max_iterations = static_cast<int>(options.number(kMaxIterations));
  options.refuse_unread(name);

  Sample sample = draw_sample(data, spec, job);
  const SortedRows sorted = sort_rows(rows_after_zero(sample), sample.outcomes.time.values(), job);
  const DesignMatrix design(sample, sorted.rows, job);
  const Buffer<double> event = gather(sample.outcomes.event, sorted.rows, job);
  const OrderedOutcomes outcomes{sorted.values, event, design.weights()};
  const RiskTable risk = make_risk_table(outcomes);
  const bool well_followed = !model.has_cure() || check_follow_up(outcomes, risk, sample.warnings);
  check_ties(risk, "The model takes them as exact.", sample.warnings);
  model.encoding = std::move(sample.encoding);
  model.follow_up = sorted.values.back();

  const AftRows rows(design, model.encoding, sorted.values, event, job);
  AftEstimate estimate =
      estimate_by_ranks(rows, {model.structure, model.link}, model.encoding, max_iterations);
  double bandwidth = kMissing;
  if (!by_ranks) {
    KernelLikelihood likelihood(rows, model.link, estimate.incidence);
    bandwidth = likelihood.bandwidth();
    estimate = likelihood.maximise(estimate.slopes);
  }

  job.report("Summarising", 0.95);
  model.coefficients = estimate.incidence;
  std::ranges::copy(estimate.slopes, std::back_inserter(model.coefficients));
  for (double& time : estimate.baseline.times) time = std::exp(time);
  model.latency = std::make_shared<AcceleratedLatency>(std::move(estimate.baseline));
  model.uncertainty = divergence_only(estimate.incidence_only, model.coefficients.size());
  report_fit({.sample = &sample,
              .design = &design,
              .last_event = risk.time.back(),
              .kaplan_meier = risk.survival.back(),
              .well_followed = well_followed,
              .result = estimate.result,
              .warnings = {needs_bootstrap("This estimator")}},
             job, model);
  if (!by_ranks) model.report.statistics.add_cell("bandwidth", bandwidth);
  return model;
}

}  // namespace plateau
