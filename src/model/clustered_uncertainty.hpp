// The information matrix takes rows as independent. Where they are not, and there is no sandwich,
// the covariance behind a prediction's interval must come from a bootstrap of the clusters.
#pragma once

#include "model/model.hpp"

namespace plateau {

/// Starts the name of a replicate's column that holds a step baseline's cumulative hazard.
inline constexpr std::string_view kBaselineColumn = "cumulative_hazard:";

/// Whether a covariance of the coefficients and of a few points of the baseline describes the
/// model's errors. If not, its intervals need an ensemble.
bool suits_covariance(const Model& model);

/// The few times at which replicates record Cox's baseline; none for any other.
std::vector<double> baseline_check_times(const Model& model);

/// A refit's baseline at such times, for covariates at the centres of `model`.
std::vector<double> baseline_of_refit(const Model& model, const Model& refit,
                                      std::span<const double> times);

/// `joint` is the covariance of the coefficients, then of the step baseline at each of `times`.
Uncertainty uncertainty_from(const Model& model, const Matrix& joint,
                             std::span<const double> times);

/// Returns false, and changes nothing, if the replicates cannot give a covariance.
bool take_uncertainty_from_replicates(Model& model);

}  // namespace plateau
