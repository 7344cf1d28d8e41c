#include "estimators/estimator.hpp"

#include "estimators/bayesian/options.hpp"
#include "estimators/external/table.hpp"
#include "estimators/fit.hpp"
#include "estimators/fit_report.hpp"
#include "resampling/resampler.hpp"

namespace plateau {

namespace {

/// A learner gives the log odds of being uncured or, in a non-mixture, the log of theta.
void prepare_for_learner(OptionReader& options, DesignSpec& incidence, Model& model) {
  const Link link = model.structure == Structure::nonmixture ? Link::cloglog : Link::logit;
  if (options.is_set(kLink) && model.link != link)
    fail(Fault::option, "Option link does not apply to incidence_model ",
         options.text(kIncidenceModel), ". Leave it out.");
  model.link = link;
  incidence.as_features = true;
}

}  // namespace

SampleSpec read_common_options(OptionReader& options, Model& model, const Refit& refit) {
  SampleSpec spec{OutcomeSpec::read(options), {}, std::string(options.text(kReference))};
  spec.refit = refit;
  if (options.is_set(kBootstrap) || !options.is_unread(kCluster))
    spec.outcomes.cluster = options.text(kCluster);
  model.structure = options.choice<Structure>(kStructure);
  const std::string_view incidence = options.text(kIncidence);
  if (model.has_cure()) {
    model.link = options.choice<Link>(kLink);
    spec.designs.push_back({std::string(kIncidence.name), std::string(incidence)});
    if (is_learner(options.text(kIncidenceModel)))
      prepare_for_learner(options, spec.designs[0], model);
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
  if (model.link != Link::logit)
    settings[std::string(kLink.name)] = kLinkNames[static_cast<std::size_t>(model.link)];
  // A path says nothing about the model.
  for (const Option* option : {&kLifeTable, &kExternal, &kNeighbours})
    settings.erase(std::string(option->name));
  return spec;
}

void share_one_formula(OptionReader& options, std::string_view user, SampleSpec& spec,
                       Model& model) {
  const std::string formula =
      spec.designs[options.is_set(kIncidence) ? 0 : spec.designs.size() - 1].formula;
  if (options.is_set(kLatency) && trim(spec.designs.back().formula) != trim(formula)) {
    fail(Fault::option,
         "Option latency must be left out, or be the same as option incidence, with ", user,
         ": the same covariates act on both parts.");
  }
  for (DesignSpec& design : spec.designs) {
    model.report.settings[design.name] = design.formula = formula;
    design.as_features = true;
  }
}

void refuse_what_needs_a_distribution(const Model& model, const OptionReader& options) {
  if (model.link == Link::identity)
    fail(Fault::option, "Option link cannot be identity with latency_model ",
         model.setting(kLatencyModel), ".");
  if (options.is_unread(kCluster) && !options.is_set(kBootstrap)) {
    fail(Fault::option, "Option cluster needs option bootstrap, such as 1000, with latency_model ",
         model.setting(kLatencyModel), ".");
  }
}

}  // namespace plateau
