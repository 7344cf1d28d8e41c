// Parametric and spline models, by maximum likelihood.
#pragma once

#include "design/sample.hpp"
#include "estimators/estimator.hpp"

namespace plateau {

inline constexpr Option kProfile{
    .name = "profile",
    .type = OptionType::boolean,
    .default_value = "false",
    .help = "For parametric models: add profile-likelihood intervals, as the table profile."};

Model fit_parametric(std::string_view family, const Table& data, OptionReader& options, Job& job,
                     const Refit& refit);

/// The rows of `data` that fit_parametric would use.
Buffer<uint32_t> parametric_rows(std::string_view family, const Table& data, OptionReader& options,
                                 Job& job);

}  // namespace plateau
