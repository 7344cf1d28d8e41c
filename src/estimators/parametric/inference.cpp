#include "estimators/parametric/inference.hpp"

#include <cmath>

#include "model/parametric_latency.hpp"

namespace plateau {
namespace {

constexpr double kLargestUnseenShare = 0.05;

}  // namespace

std::size_t use_sandwich(const ParametricLikelihood& likelihood, const Summit& summit,
                         const Clusters& clusters, Covariance& covariance, Warnings& warnings) {
  const double factor = clusters.sandwich_factor(summit.free_directions.rows(), warnings);
  covariance.regular = congruent(
      covariance.regular,
      likelihood.cluster_score_products(summit.coefficients, clusters.of_row, clusters.size()));
  for (double& entry : covariance.regular.values()) entry *= factor;
  return clusters.size();
}

bool check_fitted_tail(const Model& model, double horizon, bool check_follow_up,
                       Warnings& warnings) {
  std::vector<double> predictors;
  for (std::size_t p = model.latency_design(); p < model.encoding.designs.size(); ++p) {
    const std::size_t first = model.encoding.first_coefficient(p);
    const std::vector<DesignColumn>& columns = model.encoding.designs[p].columns;
    // Centred, an intercept is the mean predictor. Without one there is no average patient to hand.
    if (!columns.empty() && !model.encoding.designs[p].has_constant) return true;
    predictors.push_back(columns.empty() || !columns[0].is_intercept() ? 0
                                                                       : model.coefficients[first]);
  }
  LatencyState state(predictors.data());
  if (!model.latency->prepare(state)) return true;
  const auto survival = [&](double time) {
    return std::exp(-model.latency->cumulative_hazard(state, model.latency->moment(time)));
  };
  // A monotone spline always ends level, at its last knot: the check of follow-up covers that.
  if (!require_distribution(model, "").is_monotone() && survival(kMaxMagnitude) > 1e-3 &&
      survival(kMaxMagnitude) > 0.999 * survival(kMaxMagnitude * 1e-10)) {
    warnings.push_back({"improper_latency", concat("The fitted latency levels off at ",
                                                   format_rounded(100 * survival(kMaxMagnitude), 3),
                                                   "% and never reaches 0, so more patients avoid "
                                                   "the event than the model calls cured.")});
  }
  if (const Distribution& family = require_distribution(model, ""); family.is_monotone())
    horizon = std::min(horizon, family.knot_times().back());
  if (!check_follow_up || !(survival(horizon) > kLargestUnseenShare)) return true;
  warnings.push_back(
      {"short_follow_up",
       concat("By the fitted curve, ", std::round(100 * survival(horizon)),
              "% of the latency distribution lies beyond follow-up. The cure fraction "
              "is poorly supported: it rests on the shape assumed for that tail.")});
  return false;
}

}  // namespace plateau
