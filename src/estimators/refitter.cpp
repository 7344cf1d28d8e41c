#include "estimators/refitter.hpp"

#include "estimators/bayesian/options.hpp"
#include "estimators/clustered/marginal.hpp"
#include "estimators/external/table.hpp"
#include "estimators/fit.hpp"
#include "estimators/named_values.hpp"
#include "estimators/parametric/fit.hpp"
#include "resampling/resampler.hpp"
#include "support/random.hpp"

namespace plateau {

Refitter::Refitter(const Study& study, const Table& data, const Options& options)
    : study_(&study), data_(&data) {
  const Model& model = study.model();
  if (model.report.statistics.find("n") == nullptr) {
    fail(Fault::option,
         "The model's coefficients were specified, not fitted, so it cannot be fitted again. "
         "Evaluate it on the rows as they are.");
  }
  options_.values = model.report.settings;
  if (options.values.contains(kEventValues.name) || options.values.contains(kCensorValues.name)) {
    for (const Option* option : {&kEventValues, &kCensorValues}) options_.set(*option, "");
  }
  for (const Option* option : {&kTime, &kEvent, &kEventValues, &kCensorValues, &kEntry, &kTimeUpper,
                               &kExpectedHazard, &kAge, &kSex, &kDiagnosis}) {
    const auto given = options.values.find(option->name);
    if (given != options.values.end()) options_.set(*option, given->second);
  }
  // These bear only on a fit's uncertainty.
  for (const Option* option : {&kStratify, &kBootstrap, &kProfile}) options_.set(*option, "");
  if (!model.cluster && model.setting(kCorrelation) == kCorrelation.default_value)
    options_.set(kCluster, "");
  if (model.setting(kEntry).empty()) options_.set(kId, "");
  for (const Option* option : {&kExternal, &kNeighbours}) {
    const auto table = model.report.tables.find(option->name);
    if (table != model.report.tables.end())
      options_.set_table(*option, std::make_shared<const Table>(table->second));
  }
}

void Refitter::keep_uncertainty() {
  const Model& model = study_->model();
  for (const Option* option : {&kCluster, &kId, &kStratify, &kSeed})
    options_.set(*option, model.setting(*option));
  options_.set(kBootstrap,
               concat(std::min(kBootstrap.maximum,
                               static_cast<double>(model.report.replicates.row_count()))));
}

void Refitter::free_slopes() {
  options_.set(kStart, "");
  std::string kept;
  for (const std::string& item : split_list(study_->model().setting(kFixed))) {
    const bool is_slope =
        item.find(':') != std::string::npos && item.find("(Intercept)") == std::string::npos;
    if (!is_slope && item.find('=') != std::string::npos)
      kept += concat(kept.empty() ? "" : ", ", item);
  }
  options_.set(kFixed, kept);
}

Model Refitter::fit(std::span<const double> weights, Job& job, const Encoding* encoding) const {
  Buffer<double> by_row(data_->row_count(), 0.0);
  for (std::size_t i = 0; i < weights.size(); ++i) by_row[study_->cases().rows[i]] = weights[i];
  OptionReader reader(options_);
  reader.inherit(options_.values);  // the first fit accepted them all
  const Model& model = study_->model();
  return plateau::fit(
      *data_, reader, job,
      {by_row, encoding != nullptr ? encoding : &model.encoding, model.life_table,
       model.latency->is_stepped() ? std::span<const double>() : model.latency->breaks()});
}

std::optional<Model> Refitter::try_fit(std::span<const double> weights, Job& job,
                                       const Encoding* encoding) const {
  return unless_it_fails([&] { return fit(weights, job, encoding); });
}

}  // namespace plateau
