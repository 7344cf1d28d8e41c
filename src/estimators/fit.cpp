#include "estimators/fit.hpp"

#include "design/design_matrix.hpp"
#include "estimators/bootstrap.hpp"
#include "estimators/parametric/fit.hpp"
#include "estimators/parametric/specify.hpp"
#include "estimators/step_baseline/fit.hpp"
#include "model/replicates.hpp"
#include "resampling/resampler.hpp"
#include "support/random.hpp"

namespace plateau {
namespace {

Model estimate(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  const std::string_view latency = options.text(kLatencyModel);
  return latency == "cox" ? fit_step_baseline(data, options, job, refit)
                          : fit_parametric(latency, data, options, job, refit);
}

}  // namespace

Model fit(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  options.text(kSeed);  // a fit that draws nothing honours any seed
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
  return with_replicates(*model, bootstrap_replicates(study, data, options, job));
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
  if (latency == "cox")
    fail(Fault::option,
         "A Cox baseline comes only from data. To specify a model, set option latency_model.");
  return specify_parametric(latency, covariates, reader, job);
}

}  // namespace plateau
