// Marginal models for clustered rows: estimating equations, with sandwich errors.
#pragma once

#include "estimators/fit.hpp"

namespace plateau {

inline constexpr std::array<std::string_view, 2> kCorrelationNames{"independence", "exchangeable"};
inline constexpr Option kCorrelation{.name = "correlation",
                                     .type = OptionType::choice,
                                     .default_value = "independence",
                                     .choices = kCorrelationNames,
                                     .help =
                                         "With cluster: the working correlation of the estimating "
                                         "equations. independence keeps the usual estimates."};

enum class Equations { centred, geecure, geecure2 };
inline constexpr std::array<std::string_view, 3> kEquationsNames{"centred", "geecure", "geecure2"};
inline constexpr Option kEquations{
    .name = "equations",
    .type = OptionType::choice,
    .default_value = "centred",
    .choices = kEquationsNames,
    .help =
        "With correlation exchangeable: the form of the latency's equations. The others reproduce "
        "the two functions of geecure, of which geecure2 is biased."};

Model fit_marginal(const Table& data, OptionReader& options, Job& job, const Refit& refit);

}  // namespace plateau
