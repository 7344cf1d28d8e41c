// Each region's effects and cure rate.
#pragma once

#include "estimators/bayesian/posterior.hpp"

namespace plateau {

/// A region's cure rate is the one that all the patients would have there, so that regions can be
/// compared whatever their mix of patients.
Table region_table(const Posterior& posterior, std::span<const std::string> names,
                   const Draws& draws, std::span<const Mixing> mixing, Job& job);

}  // namespace plateau
