// Whether the data can support a cure fraction, judged from the Kaplan-Meier curve alone.
#pragma once

#include "nonparametric/risk_table.hpp"
#include "support/error.hpp"

namespace plateau {

/// Warns if the curve has no plateau, if few patients stand on it, or if it is still falling.
/// Returns whether all is well.
bool check_follow_up(const OrderedOutcomes& rows, const RiskTable& table, Warnings& warnings);

inline constexpr std::string_view kBreslowTiesBias =
    "Breslow's rule for ties then pulls hazard ratios towards 1.";

/// Warns if times are so coarse that the treatment of ties matters.
void check_ties(const RiskTable& table, std::string_view tie_rule, Warnings& warnings);

}  // namespace plateau
