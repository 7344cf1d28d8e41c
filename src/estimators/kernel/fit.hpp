// The cure probability and the latency as smooth functions of one covariate, with no model.
#pragma once

#include "estimators/estimator.hpp"

namespace plateau {

inline constexpr Option kBandwidth{
    .name = "bandwidth",
    .type = OptionType::numbers,
    .minimum = 1e-100,
    .maximum = kMaxMagnitude,
    .help =
        "Half the width of the kernel. For a kernel model it is in the covariate's units: one "
        "value, or one for each of bandwidth_at. For presmoothing it is in standard deviations. "
        "Otherwise it is chosen from the data."};

inline constexpr Option kBandwidthAt{.name = "bandwidth_at",
                                     .type = OptionType::numbers,
                                     .minimum = -kMaxMagnitude,
                                     .maximum = kMaxMagnitude,
                                     .help =
                                         "For a kernel model: the values of the covariate at which "
                                         "bandwidths are given or chosen. Otherwise its deciles."};

inline constexpr std::array<std::string_view, 4> kBandwidthRuleNames{
    "cure", "latency", "cross_validation", "pooled_cross_validation"};
inline constexpr Option kBandwidthRule{
    .name = "bandwidth_rule",
    .type = OptionType::choice,
    .default_value = "cure",
    .choices = kBandwidthRuleNames,
    .help =
        "For a kernel model: choose bandwidths by the bootstrap error of the cure probability or "
        "of the latency, or by cross-validation of survival, at each value or over all."};

Model fit_kernel(const Table& data, OptionReader& options, Job& job, const Refit& refit);

}  // namespace plateau
