// Options that give a model's parameters values, or covariates, by name.
#pragma once

#include "model/coefficients.hpp"

namespace plateau {

inline constexpr Option kAncillary{
    .name = "ancillary",
    .help = "Covariates on a latency's other parameters, as in \"shape = arm; Q = age\"."};

inline constexpr Option kFixed{.name = "fixed",
                               .help =
                                   "For parametric models: parameters to hold at given values, as "
                                   "in \"cure = 0.2, shape = 1, latency:age = 0\"."};

inline constexpr Option kStart{
    .name = "start", .help = "Starting values, written as for fixed. A fit does not need them."};

/// Reads "parameter = formula; ..." into the designs of those names.
void read_ancillary(std::string_view text, std::span<DesignSpec> designs, std::string_view family);

/// Reads "name = value, ..." against the model's coefficients.
CoefficientValues parse_coefficient_values(const Option& option, std::string_view text,
                                           const Model& model);

}  // namespace plateau
