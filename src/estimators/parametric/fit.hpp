// Parametric and spline models, by maximum likelihood.
#pragma once

#include "estimators/estimator.hpp"

namespace plateau {

inline constexpr Option kProfile{
    .name = "profile",
    .type = OptionType::boolean,
    .default_value = "false",
    .help = "For parametric models: add profile-likelihood intervals, as the table profile."};

Model fit_parametric(std::string_view family, const Table& data, OptionReader& options, Job& job);

/// The rows of `data` that fit_parametric would use.
Buffer<uint32_t> parametric_rows(std::string_view family, const Table& data, OptionReader& options,
                                 Job& job);

/// A model that is written down, not fitted: option fixed gives every coefficient, and `covariates`
/// gives the factors their levels.
Model specify_parametric(std::string_view family, const Table& covariates, OptionReader& options,
                         Job& job);

/// A row per coefficient of a parametric model: its value, the score and the Hessian on `data`, and
/// the log-likelihood.
Table likelihood_table(const Model& model, const Table& data, const Options& options);

}  // namespace plateau
