// The one place that chooses an estimator.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "design/sample.hpp"
#include "distributions/distribution.hpp"
#include "distributions/transformations.hpp"
#include "model/model.hpp"

namespace plateau {

/// Cox's, the families, and then the others that leave the baseline to the data.
inline constexpr auto kLatencyModelNames = [] {
  std::array<std::string_view, kFamilyNames.size() + kTransformationNames.size() + 6> names{"cox"};
  auto* next = std::ranges::copy(kFamilyNames, names.data() + 1).out;
  next = std::copy(kTransformationNames.begin() + 1, kTransformationNames.end(), next);
  std::ranges::copy(
      std::array{"aft_rank", "aft_kernel", "network", "disentangled", "pspline", "aft_dirichlet"},
      next);
  return names;
}();

inline bool is_family(std::string_view latency_model) {
  return std::ranges::count(kFamilyNames, latency_model) > 0;
}

inline constexpr Option kLatencyModel{
    .name = "latency_model",
    .type = OptionType::choice,
    .default_value = "cox",
    .choices = kLatencyModelNames,
    .help = "The form of the time to the event among the uncured."};

inline constexpr std::array<std::string_view, 8> kIncidenceModelNames{
    "linear", "kernel", "spline", "tree", "forest", "boosting", "svm", "network"};

inline bool is_learner(std::string_view incidence_model) {
  return incidence_model != "linear" && incidence_model != "kernel";
}
inline constexpr Option kIncidenceModel{
    .name = "incidence_model",
    .type = OptionType::choice,
    .default_value = "linear",
    .choices = kIncidenceModelNames,
    .help =
        "The form of the incidence predictor. kernel estimates "
        "both parts from one covariate, with no model; the rest after linear are learners."};

inline constexpr std::array<std::string_view, 5> kMethodNames{"mle", "presmoothing", "two_step",
                                                              "laplace", "mcmc"};
inline constexpr Option kMethod{
    .name = "method",
    .type = OptionType::choice,
    .default_value = "mle",
    .choices = kMethodNames,
    .help =
        "How to estimate: mle is maximum likelihood; presmoothing and "
        "two_step fit the incidence to a kernel estimate first; laplace and mcmc are Bayesian."};

enum class Penalty { none, lasso, adaptive_lasso, elastic_net, scad, firth };
inline constexpr std::array<std::string_view, 6> kPenaltyNames{
    "none", "lasso", "adaptive_lasso", "elastic_net", "scad", "firth"};
inline constexpr Option kPenalty{.name = "penalty",
                                 .type = OptionType::choice,
                                 .default_value = "none",
                                 .choices = kPenaltyNames,
                                 .help =
                                     "The penalty on the coefficients. firth keeps them finite "
                                     "under separation; the others select covariates."};

Model fit(const Table& data, const Options& options);

/// The same as part of a larger call.
Model fit(const Table& data, OptionReader& options, Job& job, const Refit& refit);

class Engine;

/// The likelihood that the options describe. `purpose` names, as " with penalty lasso" does, any
/// use beyond a plain fit. It refuses unread options, so read that use's own first.
std::unique_ptr<Engine> make_engine(const Table& data, OptionReader& options, Job& job,
                                    const Refit& refit, std::string_view purpose);

/// A model with given coefficients, in option fixed. `covariates` gives its factors their levels.
Model specify(const Table& covariates, const Options& options);

}  // namespace plateau
