// What is said of a parametric fit once its maximum is found: sandwich errors, and checks of its
// tail.
#pragma once

#include "estimators/clusters.hpp"
#include "estimators/parametric/climb.hpp"

namespace plateau {

/// Replaces the model-based covariance by the cluster sandwich. Returns the number of clusters.
std::size_t use_sandwich(const ParametricLikelihood& likelihood, const Summit& summit,
                         const Clusters& clusters, Covariance& covariance, Warnings& warnings);

/// Looks at the fitted curve of a patient with average covariates. Warns if it levels off above 0
/// and, if `check_follow_up`, if much of its fall comes after `horizon`. Returns false in that
/// case.
bool check_fitted_tail(const Model& model, double horizon, bool check_follow_up,
                       Warnings& warnings);

}  // namespace plateau
