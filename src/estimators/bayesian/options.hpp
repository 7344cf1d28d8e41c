// The options of the Bayesian methods.
#pragma once

#include "model/pspline_latency.hpp"
#include "support/options.hpp"

namespace plateau {

inline constexpr Option kPriorScale{
    .name = "prior_scale",
    .type = OptionType::number,
    .default_value = "2.5",
    .help =
        "The prior standard deviation of a covariate's effect: between its two values if it has "
        "two, and otherwise over one standard deviation of it."};

inline constexpr Option kPriorCure{.name = "prior_cure",
                                   .type = OptionType::numbers,
                                   .default_value = "0.01,0.99",
                                   .help =
                                       "The prior's 95% interval for the cure probability of a "
                                       "patient with average covariates, as in \"0.2, 0.4\"."};

inline constexpr Option kPriorTime{.name = "prior_time",
                                   .type = OptionType::numbers,
                                   .help =
                                       "Two times between which 95% of the events are expected, or "
                                       "nearly all for pspline. They place the latency's prior, "
                                       "and are otherwise read from the events seen."};

inline constexpr Option kSplines{.name = "splines",
                                 .type = OptionType::integer,
                                 .default_value = "15",
                                 .minimum = kFewestSplines,
                                 .maximum = kMaxPredictors - 2,
                                 .help = "For pspline latency: the number of B-splines."};

inline constexpr Option kDifferences{
    .name = "differences",
    .type = OptionType::integer,
    .default_value = "3",
    .minimum = 2,
    .maximum = 3,
    .help =
        "For pspline latency: 3 draws the log hazard towards a parabola, and 2 towards a line."};

inline constexpr Option kNeighbours{
    .name = "neighbours",
    .type = OptionType::table,
    .help =
        "For a spatial model of the regions in option cluster: a table, or CSV file, with the "
        "columns region and neighbour. It lists each border from both sides, and an island with no "
        "neighbour."};

inline constexpr Option kChains{.name = "chains",
                                .type = OptionType::integer,
                                .default_value = "4",
                                .minimum = 2,
                                .maximum = 64,
                                .help = "For method mcmc: the number of chains."};

inline constexpr Option kChainLength{
    .name = "chain_length",
    .type = OptionType::integer,
    .minimum = 20,
    .maximum = 100'000,
    .help =
        "The draws kept from each chain. Otherwise it is 1000, and chains that have not mixed are "
        "run again, longer and thinned."};

inline constexpr Option kWarmUp{
    .name = "warm_up",
    .type = OptionType::integer,
    .default_value = "500",
    .minimum = 100,
    .maximum = 10'000,
    .help = "The steps in which each chain tunes itself, before any draw is kept."};

}  // namespace plateau
