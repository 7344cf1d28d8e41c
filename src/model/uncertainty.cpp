#include "model/uncertainty.hpp"

#include <cmath>
#include <utility>

namespace plateau {

void Gradient::add_baseline(double position, double derivative, const BaselineNoise& noise) {
  const auto above = static_cast<std::size_t>(std::ceil(position));
  if (above == 0) return;
  if (touched_.size() == 0) touched_ = {above, above};
  while (touched_.begin >= above) nodes_[--touched_.begin] = 0;
  while (touched_.end <= above) nodes_[touched_.end++] = 0;

  const auto upper_node = static_cast<double>(above);
  const double short_by = upper_node - position;
  nodes_[above] += derivative * (1 - short_by);
  nodes_[above - 1] += derivative * short_by;

  // Between two nodes the noise strays from the straight line as a Brownian bridge does.
  double bridge = derivative * (1 - short_by) * short_by;
  if (std::ceil(last_position_) == upper_node) {
    const auto [early, late] = std::minmax(position, last_position_);
    bridge += 2 * last_derivative_ * (early - upper_node + 1) * (upper_node - late);
  }
  between_nodes_variance_ += noise.innovation[above] * derivative * bridge;
  last_position_ = position;
  last_derivative_ = derivative;
}

void BaselineNoise::scale_noise(std::span<const double> factors) {
  for (std::size_t node = 1; node < carry.size(); ++node) {
    carry[node] *= factors[node] / factors[node - 1];
    innovation[node] *= factors[node] * factors[node];
  }
}

Uncertainty::Uncertainty(Covariance covariance, BaselineNoise baseline, Coverage coverage)
    : coverage_(coverage), covariance_(std::move(covariance)), baseline_(std::move(baseline)) {
  double variance = 0;
  for (std::size_t node = 0; node < baseline_.carry.size(); ++node) {
    variance =
        baseline_.carry[node] * baseline_.carry[node] * variance + baseline_.innovation[node];
    noise_variance_.push_back(variance);
  }
}

double Uncertainty::standard_error(Gradient& gradient) const {
  double variance = gradient.between_nodes_variance_;
  double carried = 0;
  for (std::size_t node = gradient.touched_.end; node-- > gradient.touched_.begin;) {
    const double derivative = gradient.nodes_[node];
    if (derivative != 0)
      add_scaled(gradient.coefficients(), derivative, baseline_.slopes.column(node));
    carried += derivative;
    const bool earliest = node == gradient.touched_.begin;
    variance += carried * carried * (earliest ? noise_variance_[node] : baseline_.innovation[node]);
    carried *= baseline_.carry[node];
  }
  return standard_error(gradient.coefficients(), variance);
}

double Uncertainty::standard_error(std::span<const double> coefficient_gradient,
                                   double other_variance) const {
  return coverage_ == Coverage::nothing ? kMissing
                                        : delta_error(coefficient_gradient, other_variance);
}

bool Uncertainty::diverges(std::span<const double> coefficient_gradient) const {
  return has_flat_directions() && std::isnan(delta_error(coefficient_gradient, 0));
}

double Uncertainty::delta_error(std::span<const double> g, double other_variance) const {
  double variance = other_variance;
  for (std::size_t j = 0; j < g.size(); ++j) {
    if (g[j] == 0) continue;
    const std::span<const double> column = covariance_.regular.column(j);
    variance += g[j] * (g[j] * column[j] + 2 * dot(g.first(j), column));
  }
  variance = std::max(variance, 0.0);
  double flat_variance = 0;
  for (std::size_t j = 0; j < covariance_.flat.columns(); ++j) {
    const double least_deviation = dot(g, covariance_.flat.column(j));
    flat_variance += least_deviation * least_deviation;
  }
  return flat_variance > variance ? kMissing : std::sqrt(variance + flat_variance);
}

}  // namespace plateau
