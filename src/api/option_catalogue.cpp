#include "api/option_catalogue.hpp"

#include <algorithm>
#include <array>

#include "estimators/bayesian/options.hpp"
#include "estimators/clustered/marginal.hpp"
#include "estimators/clustered/random_effects.hpp"
#include "estimators/estimator.hpp"
#include "estimators/external/borrowing.hpp"
#include "estimators/fit.hpp"
#include "estimators/fit_report.hpp"
#include "estimators/kernel/fit.hpp"
#include "estimators/learnt/incidence.hpp"
#include "estimators/parametric/fit.hpp"
#include "estimators/parametric/setup.hpp"
#include "estimators/penalised/selection.hpp"
#include "estimators/step_baseline/request.hpp"
#include "evaluation/cohort.hpp"
#include "evaluation/compare.hpp"
#include "evaluation/description.hpp"
#include "evaluation/simulate.hpp"
#include "evaluation/trial_design.hpp"
#include "evaluation/validation.hpp"
#include "model/cohorts.hpp"
#include "model/inquiry.hpp"
#include "model/model_file.hpp"
#include "model/predict.hpp"
#include "numerics/newton.hpp"
#include "report/html_report.hpp"
#include "resampling/resampler.hpp"
#include "support/random.hpp"
#include "table/csv_layout.hpp"

namespace plateau {
namespace {

/// In the order that help and the manual show them.
// clang-format off
constexpr std::array kOptions{
    &kTime, &kEvent, &kEventValues, &kCensorValues, &kWeight, &kEntry, &kTimeUpper, &kCluster, &kId,
    &kIncidence, &kLatency, &kReference, &kStructure, &kLink, &kLatencyModel,
    &kStrata, &kTies, &kTail, &kIncidenceRow,
    &kAncillary, &kTimeVarying, &kDf, &kKnots, &kOddsRate, &kFixed, &kStart, &kProfile, &kSampleSize,
    &kIncidenceModel, &kProducts, &kMethod, &kPenalty,
    &kIncidenceLambda, &kLatencyLambda, &kPathLength, &kTuning, &kTuningFolds, &kLassoShare, &kUnpenalised,
    &kBandwidth, &kBandwidthAt, &kBandwidthRule, &kAllowPatientData,
    &kCorrelation, &kEquations, &kRandomEffects,
    &kPriorScale, &kPriorCure, &kPriorTime, &kSplines, &kDifferences, &kNeighbours, &kChains, &kChainLength, &kWarmUp,
    &kExternal, &kExternalSize, &kTrustExternal,
    &kBootstrap, &kFirstReplicate, &kStratify,
    &kMaxIterations,
    &kExpectedHazard, &kLifeTable, &kLifeTableRate, &kRateUnit, &kTimeUnit, &kDaysPerYear,
    &kAge, &kAgeUnit, &kDiagnosis, &kSex, &kMortalityMultiplier,
    &kQuantity, &kTimes, &kProbabilities, &kSurvived, &kHorizon, &kDiscount, &kCuredAfter,
    &kBackground, &kConditional, &kAverage, &kBy, &kContrast, &kIntervals, &kLevel,
    &kLatencyModels, &kStructures, &kRows, &kFollowUp, &kAccrual, &kDropout, &kDraws,
    &kValidation, &kFolds, &kVariables, &kCompetingValues, &kTitle,
    &kControlCure, &kControlRate, &kControlShape, &kCureOddsRatio, &kHazardRatio, &kMinimumFollowUp,
    &kAccrualShape, &kAllocation, &kAlpha, &kPower, &kPatients, &kSimulations,
    &kSeparator, &kDecimal, &kSeed, &kThreads, &kSimd};
// clang-format on

std::string type_name(const Option& option) {
  constexpr std::array kNames{"text", "choice", "boolean", "integer", "number", "numbers", "table"};
  return kNames[static_cast<std::size_t>(option.type)];
}

std::string call_names(const Option& option) {
  constexpr std::array kNames{"read",     "fit",  "predict", "compare",
                              "simulate", "draw", "analyse", "design"};
  std::vector<std::string> names;
  for (unsigned bit = 0; bit < kNames.size(); ++bit) {
    if ((option.calls & (1U << bit)) != 0) names.emplace_back(kNames[bit]);
  }
  return join(names);
}

std::string choice_names(const Option& option) {
  return join(std::vector<std::string>(option.choices.begin(), option.choices.end()),
              option.choices.size());
}

template <class Function>
std::vector<std::string> of_each_option(Function text_of) {
  std::vector<std::string> texts;
  texts.reserve(kOptions.size());
  for (const Option* option : kOptions) texts.emplace_back(std::invoke(text_of, *option));
  return texts;
}

}  // namespace

const Option& find_option(std::string_view name) {
  const auto* found = std::ranges::find(kOptions, name, &Option::name);
  if (found == kOptions.end()) {
    fail(Fault::option, "There is no option ", in_quotes(name), ". Did you mean ",
         nearest_name(name, of_each_option(&Option::name)), "?");
  }
  return **found;
}

Table describe_options() {
  Table table;
  table.add(text_column("name", of_each_option(&Option::name)));
  table.add(text_column("type", of_each_option(type_name)));
  table.add(text_column("default", of_each_option(&Option::default_value)));
  table.add(text_column("choices", of_each_option(choice_names)));
  table.add(text_column("allowed", of_each_option(allowed_values)));
  table.add(text_column("calls", of_each_option(call_names)));
  table.add(text_column("help", of_each_option(&Option::help)));
  return table;
}

}  // namespace plateau
