#include "estimators/estimator.hpp"

#include "estimators/external/table.hpp"
#include "estimators/fit.hpp"
#include "estimators/fit_report.hpp"
#include "resampling/resampler.hpp"

namespace plateau {

SampleSpec read_common_options(OptionReader& options, Model& model, const Refit& refit) {
  SampleSpec spec{OutcomeSpec::read(options), {}, std::string(options.text(kReference))};
  spec.refit = refit;
  if (options.is_set(kBootstrap)) spec.outcomes.cluster = options.text(kCluster);
  model.structure = options.choice<Structure>(kStructure);
  const std::string_view incidence = options.text(kIncidence);
  if (model.has_cure()) {
    model.link = options.choice<Link>(kLink);
    spec.designs.push_back({std::string(kIncidence.name), std::string(incidence)});
  } else if (incidence != kIncidence.default_value) {
    fail(Fault::option,
         "Option incidence does not apply with structure none, in which nobody is "
         "cured. Put the covariates in option latency.");
  }
  spec.designs.push_back({std::string(kLatency.name), std::string(options.text(kLatency))});

  for (const Option* option : {&kLevel, &kSampleSize, &kTimeUnit, &kDaysPerYear}) {
    options.text(*option);  // the report and predictions read these from the settings
  }
  OptionValues& settings = model.report.settings;
  settings = options.options().values;
  settings.erase(std::string(kThreads.name));
  // A path says nothing about the model.
  for (const Option* option : {&kLifeTable, &kExternal}) settings.erase(std::string(option->name));
  return spec;
}

void refuse_what_needs_a_distribution(const Model& model, const OptionReader& options) {
  if (model.link == Link::identity)
    fail(Fault::option, "Option link cannot be identity with latency_model ",
         model.setting(kLatencyModel), ".");
  if (options.is_set(kCluster) && !options.is_set(kBootstrap)) {
    fail(Fault::option, "Option cluster needs option bootstrap, such as 1000, with latency_model ",
         model.setting(kLatencyModel), ".");
  }
}

}  // namespace plateau
