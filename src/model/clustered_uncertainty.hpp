// The information matrix takes rows as independent. Where they are not, and there is no sandwich,
// the covariance behind a prediction's interval must come from a bootstrap of the clusters.
#pragma once

#include "model/model.hpp"

namespace plateau {

/// Starts the name of a replicate's column that holds a step baseline's cumulative hazard.
inline constexpr std::string_view kBaselineColumn = "cumulative_hazard:";

/// The few times at which replicates record a step baseline; none for a smooth one.
std::vector<double> baseline_check_times(const Model& model);

/// A refit's baseline at those times, for covariates at the centres of `model`.
std::vector<double> baseline_of_refit(const Model& model, const Model& refit);

/// Returns false, and changes nothing, if the replicates cannot give a covariance.
bool take_uncertainty_from_replicates(Model& model);

}  // namespace plateau
