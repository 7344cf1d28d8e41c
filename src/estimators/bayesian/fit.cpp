#include "estimators/bayesian/fit.hpp"

#include "estimators/bayesian/dirichlet.hpp"
#include "estimators/bayesian/options.hpp"
#include "estimators/bayesian/parametric_posterior.hpp"
#include "estimators/bayesian/sampled_model.hpp"
#include "estimators/bayesian/spatial.hpp"
#include "estimators/bayesian/spline_posterior.hpp"
#include "estimators/fit.hpp"
#include "estimators/named_values.hpp"
#include "estimators/parametric/fit.hpp"
#include "resampling/resampler.hpp"

namespace plateau {
namespace {

constexpr std::string_view kPSpline = "pspline";
constexpr std::string_view kDirichlet = "aft_dirichlet";

/// Cox's baseline has no prior, so as the default it stands for a flexible one that has.
std::string_view bayesian_latency(OptionReader& options) {
  if (options.is_set(kLatencyModel)) return options.text(kLatencyModel);
  if (options.text(kMethod) == "laplace") return kPSpline;
  if (options.is_set(kTimeUpper)) return "monotone_spline";
  return options.is_set(kNeighbours) ? "piecewise" : kPSpline;
}

void refuse_misfits(std::string_view latency, OptionReader& options) {
  const std::string_view method = options.text(kMethod);
  if (method != "mcmc" && options.is_set(kNeighbours))
    fail(Fault::option, "Option neighbours needs option method mcmc.");
  if (method != "mcmc" && (method != "laplace" || latency != kPSpline))
    fail(Fault::option, "Option method cannot be ", method, " with latency_model ", latency,
         ". Set it to ",
         latency == kPSpline                           ? "laplace or mcmc."
         : is_family(latency) || latency == kDirichlet ? "mcmc."
                                                       : "mle.");
  if (!is_family(latency) && latency != kPSpline && latency != kDirichlet)
    fail(Fault::option, "Option method cannot be mcmc with latency_model ", latency,
         ". Choose pspline, aft_dirichlet or a parametric one.");
  for (const Option* option : {&kIncidenceModel, &kStart, &kBootstrap, &kMaxIterations}) {
    if (options.is_set(*option) && (option != &kBootstrap || method == "mcmc"))
      fail(Fault::option, "Option ", option->name, " does not apply with method ", method,
           ". Leave it out.");
  }
  if (options.is_set(kCluster) != options.is_set(kNeighbours) && !options.is_set(kBootstrap))
    fail(Fault::option,
         "Option cluster and option neighbours go together in a Bayesian fit, whose method is then "
         "mcmc. The first names the column of regions, and the second their borders.");
  const bool is_plain_mixture =
      options.text(kStructure) == "mixture" && options.text(kLink) != "identity";
  if (options.is_set(kNeighbours) && (!is_plain_mixture || latency == kDirichlet ||
                                      latency == "spline" || latency == "latent_spline"))
    fail(Fault::option,
         "Option neighbours needs structure mixture, a link other than identity, and a "
         "latency_model other than spline, latent_spline or aft_dirichlet.");
}

/// For the two latencies that have no engine. `splines` is 0 for the one that has none.
std::unique_ptr<const PlainRows> plain_rows(std::string_view latency, std::size_t splines,
                                            const Table& data, OptionReader& options, Job& job,
                                            const Refit& refit) {
  Model model;
  if (options.is_set(kNeighbours)) options.text(kCluster);
  SampleSpec spec = read_common_options(options, model, refit);
  spec.designs.back().baseline_is_intercept = true;
  for (std::size_t k = 1; k <= splines; ++k) spec.designs.push_back({concat("theta", k), "1"});
  model.report.settings[std::string(kLatencyModel.name)] = latency;
  refuse_what_needs_a_distribution(model, options);
  if (latency == kDirichlet && model.structure == Structure::nonmixture)
    fail(Fault::option, "Option structure cannot be nonmixture with latency_model aft_dirichlet.");
  options.refuse_unread(concat("latency_model ", latency, " with method ", options.text(kMethod)));
  return std::make_unique<const PlainRows>(std::move(model), spec, data, job);
}

std::unique_ptr<SplinePosterior> spline_posterior(const PriorWishes& wishes, const Table& data,
                                                  OptionReader& options, Job& job,
                                                  const Refit& refit) {
  const auto differences = static_cast<std::size_t>(options.number(kDifferences));
  std::unique_ptr<const PlainRows> plain = plain_rows(
      kPSpline, static_cast<std::size_t>(options.number(kSplines)), data, options, job, refit);
  const double last_event = plain->risk.time.back();
  const double ending = wishes.times ? std::exp(latest_log_time(*wishes.times)) : last_event;
  // Knots spread over a very long plateau would leave few to shape the hazard where the events are.
  const SplineTimes times{ending, refit.knots.empty() ? std::min(plain->outline.follow_up,
                                                                 2 * std::max(ending, last_event))
                                                      : refit.knots.back()};
  return std::make_unique<SplinePosterior>(std::move(plain), times, differences, wishes, job);
}

std::unique_ptr<Posterior> make_posterior(std::string_view latency, const PriorWishes& wishes,
                                          const Table& data, OptionReader& options, Job& job,
                                          const Refit& refit) {
  if (latency == kDirichlet)
    return dirichlet_posterior(plain_rows(latency, 0, data, options, job, refit), wishes, job);
  std::optional<RegionMap> map;
  if (options.is_set(kNeighbours)) map = RegionMap::read(options);
  std::unique_ptr<SmoothPosterior> base =
      latency == kPSpline ? spline_posterior(wishes, data, options, job, refit)
                          : parametric_posterior(parametric_engine(latency, data, options, job,
                                                                   refit, " with method mcmc"),
                                                 wishes, job);
  if (map) return spatial_posterior(std::move(base), std::move(*map), job);
  return base;
}

}  // namespace

bool asks_for_bayesian(OptionReader& options) {
  // Reading the method would keep the other estimators from refusing it.
  const std::string method = options.is_set(kMethod) ? options.options().values.at("method") : "";
  const std::string_view latency = options.text(kLatencyModel);
  return method == "laplace" || method == "mcmc" || latency == kPSpline || latency == kDirichlet ||
         options.is_set(kNeighbours);
}

Model fit_bayesian(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  const std::string_view latency = bayesian_latency(options);
  refuse_misfits(latency, options);
  const PriorWishes wishes(options, latency != "monotone_spline");
  if (options.text(kMethod) == "laplace") {
    const std::unique_ptr<SplinePosterior> posterior =
        spline_posterior(wishes, data, options, job, refit);
    Model model = posterior->laplace_model(job);
    warn_of_weak_terms(wishes, posterior->ground(), model);
    return model;
  }
  const ChainPlan plan(options);
  const std::unique_ptr<Posterior> posterior =
      make_posterior(latency, wishes, data, options, job, refit);
  Model model = sampled_model(*posterior, plan, job);
  warn_of_weak_terms(wishes, posterior->ground(), model);
  model.report.settings[std::string(kLatencyModel.name)] = latency;
  return model;
}

}  // namespace plateau
