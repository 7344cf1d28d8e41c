#include "estimators/penalised/shrinkage.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/kinks.hpp"

namespace plateau {
namespace {

constexpr double kScadReach = 3.7;
constexpr double kNearlyThere = 0.1;  // as a Newton decrement

/// P at one size. SCAD's slope falls from lambda, at lambda, to 0, at 3.7 lambda.
struct PenaltyAt {
  double value;
  double kink;    ///< the slope, less any ridge's
  double ridge;   ///< a curvature about 0
  double easing;  ///< a negative curvature about this size
};

PenaltyAt penalty_at(const PenaltyShape& shape, double lambda, double size) {
  if (size == 0)
    return {0, lambda * shape.lasso_share,
            std::isinf(lambda) ? 0 : lambda * (1 - shape.lasso_share), 0};
  if (!shape.scad || size <= lambda) {
    const double ridge = lambda * (1 - shape.lasso_share);
    return {(lambda * shape.lasso_share + ridge * size / 2) * size, lambda * shape.lasso_share,
            ridge, 0};
  }
  const double short_by = std::max(0.0, kScadReach * lambda - size);
  return {((kScadReach + 1) * lambda * lambda - short_by * short_by / (kScadReach - 1)) / 2,
          short_by / (kScadReach - 1), 0, short_by > 0 ? 1 / (kScadReach - 1) : 0};
}

}  // namespace

Shrinkage Shrinkage::on(std::span<const std::size_t> chosen) const {
  std::vector<Shrunk> some(chosen.size());
  std::ranges::transform(chosen, some.begin(), [&](std::size_t j) { return coefficients_[j]; });
  return {shape_, std::move(some), patients_};
}

double Shrinkage::cost(std::span<const double> values) const {
  double sum = 0;
  for (std::size_t j = 0; j < values.size(); ++j)
    sum += penalty_at(shape_, coefficients_[j].lambda,
                      std::abs(values[j]) * coefficients_[j].deviation)
               .value;
  return patients_ * sum;
}

// SCAD is taken as a lasso with its present slopes, which bounds it from above. Its own curvature
// then makes the last steps Newton's, wherever the problem stays concave with it.
Direction Shrinkage::plan(NewtonSystem& system, std::span<const double> values) const {
  system.information.mirror_lower();
  std::vector<Kink> kinks(values.size());
  std::vector<double> scales(values.size());
  std::vector<double> easings(values.size());
  for (std::size_t j = 0; j < values.size(); ++j) {
    const auto [deviation, lambda] = coefficients_[j];
    const PenaltyAt penalty = penalty_at(shape_, lambda, std::abs(values[j]) * deviation);
    scales[j] = patients_ * deviation * deviation;
    kinks[j].above = kinks[j].below = patients_ * deviation * penalty.kink;
    system.information(j, j) += scales[j] * penalty.ridge;
    system.gradient[j] -= scales[j] * penalty.ridge * values[j];
    easings[j] = scales[j] * penalty.easing;
  }
  Direction direction = damped_kinked_step(system, values, kinks, scales);
  if (direction.decrement > kNearlyThere ||
      std::ranges::none_of(easings, [](double easing) { return easing > 0; }))
    return direction;
  NewtonSystem eased = system;
  for (std::size_t j = 0; j < values.size(); ++j) eased.information(j, j) -= easings[j];
  return kinked_step(eased, values, kinks).value_or(direction);
}

}  // namespace plateau
