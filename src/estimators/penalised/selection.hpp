// Choosing covariates in both parts by a penalty, and choosing how much penalty.
#pragma once

#include "estimators/fit.hpp"
#include "support/job.hpp"

namespace plateau {

inline constexpr Option kIncidenceLambda{
    .name = "incidence_lambda",
    .type = OptionType::numbers,
    .minimum = 0,
    .maximum = 1e6,
    .help =
        "The penalty on the incidence, per patient and standard deviation: one value, or those to "
        "choose among. Otherwise a grid is made."};

inline constexpr Option kLatencyLambda{.name = "latency_lambda",
                                       .type = OptionType::numbers,
                                       .minimum = 0,
                                       .maximum = 1e6,
                                       .help = "The same for the latency."};

inline constexpr Option kPathLength{.name = "path_length",
                                    .type = OptionType::integer,
                                    .default_value = "15",
                                    .minimum = 2,
                                    .maximum = 100,
                                    .help = "How many values of each lambda a grid has."};

enum class Tuning { bic, aic, cross_validation };
inline constexpr std::array<std::string_view, 3> kTuningNames{"bic", "aic", "cross_validation"};
inline constexpr Option kTuning{.name = "tuning",
                                .type = OptionType::choice,
                                .default_value = "bic",
                                .choices = kTuningNames,
                                .help = "How to choose among the lambdas."};

inline constexpr Option kTuningFolds{.name = "tuning_folds",
                                     .type = OptionType::integer,
                                     .default_value = "5",
                                     .minimum = 2,
                                     .maximum = 100,
                                     .help = "The folds of that cross-validation."};

inline constexpr Option kLassoShare{
    .name = "lasso_share",
    .type = OptionType::number,
    .default_value = "0.5",
    .minimum = 0.001,
    .maximum = 1,
    .help = "For the elastic net: the lasso's share of the penalty. The rest is a ridge."};

inline constexpr Option kUnpenalised{.name = "unpenalised",
                                     .help =
                                         "Comma-separated terms that selection must keep, "
                                         "unshrunk, such as arm, or latency:arm for one part."};

Model fit_selected(Penalty penalty, const Table& data, OptionReader& options, Job& job,
                   const Refit& refit);

}  // namespace plateau
