#include "estimators/fit.hpp"

#include "estimators/parametric/fit.hpp"
#include "estimators/parametric/specify.hpp"
#include "estimators/step_baseline/fit.hpp"
#include "support/random.hpp"

namespace plateau {

Model fit(const Table& data, const Options& options) {
  OptionReader reader(options);
  reader.text(kSeed);  // a fit that draws nothing honours any seed
  Job job(reader);
  job.report("Preparing", 0);
  const std::string_view latency = reader.text(kLatencyModel);
  Model model = latency == "cox" ? fit_step_baseline(data, reader, job)
                                 : fit_parametric(latency, data, reader, job);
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
