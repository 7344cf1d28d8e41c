// The one place that chooses an estimator.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "design/sample.hpp"
#include "distributions/distribution.hpp"
#include "model/model.hpp"

namespace plateau {

inline constexpr auto kLatencyModelNames = [] {
  std::array<std::string_view, kFamilyNames.size() + 1> names{"cox"};
  std::ranges::copy(kFamilyNames, names.begin() + 1);
  return names;
}();
inline constexpr Option kLatencyModel{
    .name = "latency_model",
    .type = OptionType::choice,
    .default_value = "cox",
    .choices = kLatencyModelNames,
    .help = "The form of the time to the event among the uncured."};

inline constexpr std::array<std::string_view, 1> kIncidenceModelNames{"linear"};
inline constexpr Option kIncidenceModel{.name = "incidence_model",
                                        .type = OptionType::choice,
                                        .default_value = "linear",
                                        .choices = kIncidenceModelNames,
                                        .help = "The form of the incidence predictor."};

inline constexpr std::array<std::string_view, 1> kMethodNames{"mle"};
inline constexpr Option kMethod{.name = "method",
                                .type = OptionType::choice,
                                .default_value = "mle",
                                .choices = kMethodNames,
                                .help = "How to estimate: mle is maximum likelihood."};

inline constexpr std::array<std::string_view, 1> kPenaltyNames{"none"};
inline constexpr Option kPenalty{.name = "penalty",
                                 .type = OptionType::choice,
                                 .default_value = "none",
                                 .choices = kPenaltyNames,
                                 .help = "The penalty on the coefficients."};

Model fit(const Table& data, const Options& options);

/// The same as part of a larger call.
Model fit(const Table& data, OptionReader& options, Job& job, const Refit& refit);

/// A model with given coefficients, in option fixed. `covariates` gives its factors their levels.
Model specify(const Table& covariates, const Options& options);

}  // namespace plateau
