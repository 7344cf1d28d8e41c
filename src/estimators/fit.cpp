#include "estimators/fit.hpp"

#include "estimators/accelerated/fit.hpp"
#include "estimators/bayesian/fit.hpp"
#include "estimators/bootstrap.hpp"
#include "estimators/clustered/marginal.hpp"
#include "estimators/clustered/random_effects.hpp"
#include "estimators/external/borrowing.hpp"
#include "estimators/kernel/fit.hpp"
#include "estimators/kernel/presmoothing.hpp"
#include "estimators/learnt/incidence.hpp"
#include "estimators/learnt/neural.hpp"
#include "estimators/parametric/fit.hpp"
#include "estimators/parametric/specify.hpp"
#include "estimators/penalised/firth.hpp"
#include "estimators/penalised/selection.hpp"
#include "estimators/step_baseline/engine.hpp"
#include "model/model_file.hpp"
#include "resampling/resampler.hpp"
#include "support/random.hpp"

namespace plateau {
namespace {

// Each branch reads only its own options, so any that asks for another is then refused by name.
Model estimate(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  if (asks_for_bayesian(options)) return fit_bayesian(data, options, job, refit);
  if (options.text(kIncidenceModel) == "kernel") return fit_kernel(data, options, job, refit);
  const std::string_view latency = options.text(kLatencyModel);
  if (latency.starts_with("aft_") && is_learner(options.text(kIncidenceModel)))
    fail(Fault::option, "Option incidence_model must be linear with latency_model ", latency, ".");
  if (latency.starts_with("aft_"))
    return fit_accelerated(latency == "aft_rank", data, options, job, refit);
  if (latency == "network" || latency == "disentangled")
    return fit_neural(latency == "disentangled", data, options, job, refit);
  if (is_learner(options.text(kIncidenceModel)))
    return fit_learnt_incidence(data, options, job, refit);
  if (options.is_set(kMethod)) return fit_presmoothed(data, options, job, refit);
  const auto penalty = options.choice<Penalty>(kPenalty);
  if (penalty == Penalty::firth) return fit_firth(data, options, job, refit);
  if (penalty != Penalty::none) return fit_selected(penalty, data, options, job, refit);
  if (options.is_set(kExternal)) return fit_borrowing(data, options, job, refit);
  if (options.is_set(kRandomEffects)) return fit_random_effects(data, options, job, refit);
  if (options.is_set(kCorrelation) ||
      (latency == "cox" && options.is_set(kCluster) && !options.is_set(kBootstrap)))
    return fit_marginal(data, options, job, refit);
  return make_engine(data, options, job, refit, "")->fit(nullptr, job);
}

}  // namespace

std::unique_ptr<Engine> make_engine(const Table& data, OptionReader& options, Job& job,
                                    const Refit& refit, std::string_view purpose) {
  const std::string_view latency = options.text(kLatencyModel);
  if (latency == "monotone_spline" && !purpose.empty())
    fail(Fault::option, "Option latency_model cannot be monotone_spline", purpose, ".");
  if (is_family(latency)) return parametric_engine(latency, data, options, job, refit, purpose);
  const auto form = static_cast<Transformation>(std::ranges::find(kTransformationNames, latency) -
                                                kTransformationNames.begin());
  return step_engine(form, data, options, job, refit, purpose);
}

Model fit(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  options.text(kSeed);              // a fit that draws nothing honours any seed
  options.text(kAllowPatientData);  // and one that keeps no rows, any leave to save them
  const auto replicates = static_cast<std::size_t>(options.number(kBootstrap));
  if (replicates == 0) {
    if (options.is_unread(kStratify))
      fail(Fault::option, "Option stratify needs option bootstrap, such as 1000.");
    return estimate(data, options, job, refit);
  }

  for (const Option* option : {&kFirstReplicate, &kStratify}) options.text(*option);
  std::shared_ptr<const Model> model;
  {
    const Job::Part part(job, 0, replicates + 1);
    model = std::make_shared<const Model>(estimate(data, options, job, refit));
  }
  Study study(model, data, read_cases(data, options, job), options, job);
  if (!refit.weights.empty())
    study = study.reweighted(gather(refit.weights, study.cases().rows, job));
  return bootstrapped(study, data, options, job);
}

Model fit(const Table& data, const Options& options) {
  OptionReader reader(options);
  Job job(reader);
  job.report("Preparing", 0);
  Model model = fit(data, reader, job, {});
  job.report("Summarising", 1);
  return model;
}

Model specify(const Table& covariates, const Options& options) {
  OptionReader reader(options);
  Job job(reader);
  const std::string_view latency = reader.text(kLatencyModel);
  if (!is_family(latency))
    fail(
        Fault::option, "The baseline of latency_model ", latency,
        " comes only from data. To specify a model, set option latency_model to a parametric one.");
  return specify_parametric(latency, covariates, reader, job);
}

}  // namespace plateau
