// Random draws: of outcomes from a model, and of its coefficients.
#pragma once

#include <memory>

#include "model/model.hpp"

namespace plateau {

inline constexpr Option kRows{
    .name = "rows",
    .type = OptionType::integer,
    .calls = kSimulateCall,
    .minimum = 1,
    .maximum = kMaxRows,
    .help =
        "How many patients to simulate, going round the rows of the data. Otherwise one per row."};

inline constexpr Option kFollowUp{.name = "follow_up",
                                  .type = OptionType::number,
                                  .calls = kSimulateCall,
                                  .minimum = 0,
                                  .maximum = kMaxMagnitude,
                                  .help =
                                      "The length of the simulated study, at whose end everyone is "
                                      "censored. Otherwise the model's own follow-up."};

inline constexpr Option kAccrual{
    .name = "accrual",
    .type = OptionType::number,
    .calls = kSimulateCall | kDesignCall,
    .default_value = "0",
    .minimum = 0,
    .help = "Patients join over this much of the study; in a simulation, evenly."};

inline constexpr Option kDropout{
    .name = "dropout",
    .type = OptionType::number,
    .calls = kSimulateCall | kDesignCall,
    .default_value = "0",
    .minimum = 0,
    .help = "The hazard of being lost to follow-up, per unit of time."};

inline constexpr Option kDraws{.name = "draws",
                               .type = OptionType::integer,
                               .calls = kDrawCall,
                               .default_value = "1000",
                               .minimum = 1,
                               .maximum = 1e7,
                               .help = "How many sets of coefficients to draw."};

/// The columns time, event and cured, then the other columns of `covariates`.
Table simulate(std::shared_ptr<const Model> model, const Table& covariates, const Options& options);

/// Joint normal draws on the scale of the coefficients' table: a row per draw, a column per
/// coefficient.
Table draw_coefficients(const Model& model, const Options& options);

}  // namespace plateau
