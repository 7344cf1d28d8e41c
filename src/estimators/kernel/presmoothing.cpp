#include "estimators/kernel/presmoothing.hpp"

#include "estimators/fit.hpp"
#include "estimators/incidence_fit.hpp"
#include "estimators/kernel/fit.hpp"
#include "estimators/kernel/neighbourhoods.hpp"
#include "estimators/named_values.hpp"
#include "estimators/step_baseline/baseline_likelihood.hpp"

namespace plateau {
namespace {

/// The coefficients whose incidence predictor the two-step estimator smooths over.
std::vector<double> first_estimate(const Engine& engine, std::string_view start, Job& job) {
  if (start.empty()) return engine.fit(nullptr, job).coefficients;
  std::vector<double> coefficients = engine.blank_start().coefficients;
  assign_coefficients(engine.outline().encoding,
                      parse_coefficient_values(kStart, start, engine.outline()), coefficients);
  return coefficients;
}

struct Projection {
  std::vector<double> coefficients;
  NewtonResult result;
  Covariance covariance;
};

/// A binary regression in which each anchor is there twice: uncured, and cured, by its chances.
Projection project(const Engine& engine, std::span<const AnchorRow> anchors, Job& job) {
  Buffer<uint32_t> rows;
  Buffer<double> weights;
  Buffer<double> event;
  Buffer<double> hazards;
  for (const AnchorRow& anchor : anchors) {
    rows.insert(rows.end(), 2, anchor.row);
    weights.insert(weights.end(), {anchor.weight * (1 - anchor.cure), anchor.weight * anchor.cure});
    event.insert(event.end(), {1.0, 0.0});
    hazards.insert(hazards.end(), {0.0, kCertainHazard});
  }
  const DesignMatrix design(engine.design(), rows, std::move(weights), job);
  std::vector<double> start = engine.blank_start().coefficients;
  start.resize(design.predictors()[0].columns.size());
  IncidenceFit regression(design, engine.outline().link, event, std::move(start), job);
  const NewtonResult result = regression.maximise(hazards, Precision::full);
  return {regression.coefficients(), result, regression.covariance(result)};
}

Peak fit_latency(const Engine& engine, const std::vector<double>& incidence, Job& job) {
  FitPoint start = engine.blank_start();
  std::ranges::copy(incidence, start.coefficients.begin());
  const HeldPredictors held(engine.design(), start.coefficients, 1);
  start.coefficients.erase(start.coefficients.begin(),
                           start.coefficients.begin() + std::ssize(incidence));
  Peak peak = engine.climb(held.design(), std::move(start),
                           Unpenalised(Metric(held.design().gram(), engine.patients())),
                           Precision::full, job);
  if (std::isnan(peak.result.value))
    fail(Fault::fit,
         "The likelihood cannot be computed at the presmoothed incidence. Widen option bandwidth, "
         "or use method mle.");
  peak.point.coefficients.insert(peak.point.coefficients.begin(), incidence.begin(),
                                 incidence.end());
  return peak;
}

}  // namespace

Model fit_presmoothed(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  const std::string name = concat("method ", options.text(kMethod));
  const bool two_step = options.text(kMethod) == "two_step";
  const std::vector<double> given = options.numbers(kBandwidth);
  if (given.size() > 1) fail(Fault::option, "Option bandwidth takes one value with ", name, ".");
  if (options.text(kStructure) != "mixture" || options.text(kLink) == "identity")
    fail(Fault::option, "Option ", name,
         " needs structure mixture, and a link other than identity.");
  if (options.is_set(kStart) && !two_step)
    fail(Fault::option, "Option start does not apply to ", name, ". Leave it out.");
  const std::unique_ptr<Engine> engine = make_engine(data, options, job, refit, " with " + name);
  const OrderedOutcomes rows = engine->plain_outcomes("Option " + name);

  const PredictorColumns& incidence = engine->design().predictors()[0];
  std::vector<const double*> columns = incidence.columns;
  std::ranges::copy(incidence.offsets, std::back_inserter(columns));
  std::optional<HeldPredictors> index;
  if (two_step)
    columns.assign(
        1, index.emplace(engine->design(), first_estimate(*engine, options.text(kStart), job), 1)
               .values(0)
               .data());
  const Neighbourhoods neighbourhoods(rows, columns);
  double bandwidth = given.empty() ? 1 : given[0];
  if (given.empty() && neighbourhoods.needs_bandwidth())
    bandwidth = neighbourhoods.choose_bandwidth();
  const std::vector<AnchorRow> anchors = neighbourhoods.cure_probabilities(bandwidth, job);

  const Projection projection = project(*engine, anchors, job);
  Peak peak = fit_latency(*engine, projection.coefficients, job);
  peak.result.converged &= projection.result.converged;
  peak.result.ran_off |= projection.covariance.flat.columns() > 0;
  Model model = engine->model_at(peak, job);
  double cured = 0;
  for (const AnchorRow& anchor : anchors) cured += anchor.weight * anchor.cure;
  model.report.statistics.add_cell("bandwidth",
                                   neighbourhoods.needs_bandwidth() ? bandwidth : kMissing);
  model.report.statistics.add_cell("presmoothed_cure", cured / engine->patients());
  model.report.warnings.push_back(needs_bootstrap("This method"));
  return model;
}

}  // namespace plateau
