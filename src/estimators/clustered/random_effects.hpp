// Normal effects that a cluster's patients share, by maximum marginal likelihood.
#pragma once

#include "estimators/fit.hpp"

namespace plateau {

enum class RandomEffects { none, incidence, latency, independent, correlated };
inline constexpr std::array<std::string_view, 5> kRandomEffectsNames{"none", "incidence", "latency",
                                                                     "independent", "correlated"};
inline constexpr Option kRandomEffects{
    .name = "random_effects",
    .type = OptionType::choice,
    .default_value = "none",
    .choices = kRandomEffectsNames,
    .help =
        "With cluster and a parametric latency: a normal effect of each cluster in one part, or "
        "independent or correlated ones in both."};

Model fit_random_effects(const Table& data, OptionReader& options, Job& job, const Refit& refit);

}  // namespace plateau
