#include "estimators/accelerated/fit.hpp"

#include "estimators/accelerated/estimate.hpp"
#include "estimators/fit.hpp"
#include "estimators/plain_rows.hpp"
#include "model/accelerated_latency.hpp"

namespace plateau {
namespace {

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

  const PlainRows plain(model, spec, data, job);
  model = plain.outline;
  const AftRows rows(plain.design, model.encoding, plain.sorted.values, plain.event, job);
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
  plain.report(estimate.result, {needs_bootstrap("This estimator")}, model, job);
  if (!by_ranks) model.report.statistics.add_cell("bandwidth", bandwidth);
  return model;
}

}  // namespace plateau
