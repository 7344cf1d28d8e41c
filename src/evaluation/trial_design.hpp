// The size and power of a two-arm trial under the PH mixture cure model, analysed by log-rank test.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

// clang-format off
inline constexpr Option kControlCure{
    .name = "control_cure", .type = OptionType::number, .calls = kDesignCall, .minimum = 0, .maximum = 0.999,
    .help = "The cure fraction of the control arm."};
inline constexpr Option kControlRate{
    .name = "control_rate", .type = OptionType::number, .calls = kDesignCall, .minimum = 1e-100, .maximum = kMaxMagnitude,
    .help = "The control arm's uncured survival is exp(-(rate t)^shape)."};
inline constexpr Option kControlShape{
    .name = "control_shape", .type = OptionType::number, .calls = kDesignCall, .default_value = "1", .minimum = 0.1, .maximum = 20,
    .help = "The shape in that formula: 1 is exponential, and others are Weibull."};
inline constexpr Option kCureOddsRatio{
    .name = "cure_odds_ratio", .type = OptionType::number, .calls = kDesignCall, .minimum = 1e-6, .maximum = 1e6,
    .help = "The odds of being cured on treatment, over those on control. Otherwise the model's, or 1."};
inline constexpr Option kHazardRatio{
    .name = "hazard_ratio", .type = OptionType::number, .calls = kDesignCall, .minimum = 1e-6, .maximum = 1e6,
    .help = "The hazard of the uncured on treatment, over that on control. Otherwise the model's, or 1."};
inline constexpr Option kMinimumFollowUp{
    .name = "minimum_follow_up", .type = OptionType::number, .calls = kDesignCall, .minimum = 0, .maximum = kMaxMagnitude,
    .help = "The time from the end of accrual to the end of the trial."};
inline constexpr std::array<std::string_view, 3> kAccrualShapeNames{"uniform", "increasing", "decreasing"};
inline constexpr Option kAccrualShape{
    .name = "accrual_shape", .type = OptionType::choice, .calls = kDesignCall, .default_value = "uniform", .choices = kAccrualShapeNames,
    .help = "Whether patients join at a steady rate, or one that rises from 0 or falls to 0 in a straight line."};
inline constexpr Option kAllocation{
    .name = "allocation", .type = OptionType::number, .calls = kDesignCall, .default_value = "0.5", .minimum = 0.01, .maximum = 0.99,
    .help = "The share of patients on treatment."};
inline constexpr Option kAlpha{
    .name = "alpha", .type = OptionType::number, .calls = kDesignCall, .default_value = "0.05", .minimum = 1e-9, .maximum = 0.5,
    .help = "The two-sided level of the log-rank test."};
inline constexpr Option kPower{
    .name = "power", .type = OptionType::number, .calls = kDesignCall, .default_value = "0.8", .minimum = 0.3, .maximum = 0.999999,
    .help = "The power for which to find the number of patients."};
inline constexpr Option kPatients{
    .name = "patients", .type = OptionType::numbers, .calls = kDesignCall, .minimum = 2, .maximum = 1e9,
    .help = "In place of power: the sizes of trial, both arms together, for which to find the power."};
inline constexpr Option kSimulations{
    .name = "simulations", .type = OptionType::integer, .calls = kDesignCall, .default_value = "0", .minimum = 0, .maximum = 1e6,
    .help = "How many trials to simulate, to confirm the formula's power."};
// clang-format on

/// A model, if there is one, stands for historical data: it gives the control arm and, if its one
/// covariate is the arm, the effects.
Table trial_design(Analysis& analysis);

}  // namespace plateau
