#include "estimators/fit.hpp"

#include "estimators/step_baseline/fit.hpp"
#include "support/random.hpp"

namespace plateau {

Model fit(const Table& data, const Options& options) {
  OptionReader reader(options);
  reader.text(kSeed);  // a fit that draws nothing honours any seed
  Job job(reader);
  job.report("Preparing", 0);
  Model model = fit_step_baseline(data, reader, job);
  job.report("Summarising", 1);
  return model;
}

}  // namespace plateau
