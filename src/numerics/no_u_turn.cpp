#include "numerics/no_u_turn.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "numerics/curvature.hpp"
#include "numerics/samplers.hpp"
#include "support/buffer.hpp"

namespace plateau {
namespace {

constexpr int kMostDoublings = 10;
constexpr double kDivergentEnergy = 1'000;

/// As shares of the warm-up. The shape is learnt from the points between one and the next.
constexpr std::array kWindowEnds{0.1, 0.2, 0.4, 0.85};

double log_sum(double x, double y) {
  return std::max(x, y) + std::log1p(std::exp(-std::abs(x - y)));
}

}  // namespace

void DensityShape::add_spread(std::span<double> target, double factor,
                              std::span<const double> source) const {
  for (std::size_t j = 0; j < root.rows(); ++j)
    add_scaled(target.subspan(j), factor * source[j], root.column(j).subspan(j));
  for (std::size_t k = 0, j = root.rows(); k < deviations.size(); ++k, ++j)
    target[j] += factor * deviations[k] * source[j];
}

void DensityShape::whiten(std::span<double> gradient) const {
  for (std::size_t j = 0; j < root.rows(); ++j)
    gradient[j] = dot(root.column(j).subspan(j), gradient.subspan(j));
  for (std::size_t k = 0; k < deviations.size(); ++k) gradient[root.rows() + k] *= deviations[k];
}

NoUTurn::NoUTurn(LogDensity density, const Launch& launch, RandomStream& random)
    : density_(std::move(density)),
      shape_(launch.shape),
      step_size_(std::pow(static_cast<double>(launch.point.size() + 1), -0.25)) {
  std::vector<double> noise(launch.point.size());
  draw_normals(random, noise);
  for (const double distance : {2.0, 1.0, 0.3, 0.03, 0.0}) {
    current_.point = launch.point;
    shape_.add_spread(current_.point, distance, noise);
    refresh();
    if (!std::isnan(current_.log_density)) break;
  }
}

void NoUTurn::evaluate(Site& site) const {
  site.gradient.assign(site.point.size(), 0.0);
  site.log_density = density_(site.point, site.gradient);
  shape_.whiten(site.gradient);
  if (!std::isfinite(site.log_density + dot(site.gradient, site.gradient)))
    site.log_density = kMissing;
}

std::optional<NoUTurn::Path> NoUTurn::leap(Tip& tip, Flight& flight) const {
  auto& [site, momentum] = tip;
  add_scaled(momentum, flight.stride / 2, site.gradient);
  shape_.add_spread(site.point, flight.stride, momentum);
  evaluate(site);
  add_scaled(momentum, flight.stride / 2, site.gradient);
  const double log_weight = flight.first_energy - (dot(momentum, momentum) / 2 - site.log_density);
  flight.tally.gradients += 1;
  if (log_weight < -kDivergentEnergy) flight.tally.divergences = 1;
  if (!(log_weight >= -kDivergentEnergy)) return std::nullopt;
  flight.acceptance_sum += std::exp(std::min(0.0, log_weight));
  return Path{momentum, momentum, momentum, site, log_weight};
}

// Returns false if the joined path turns back on itself, as a whole or across the joint.
bool NoUTurn::join(Path& path, Path more, double chance_of_more, RandomStream& random) {
  const auto goes_on = [](std::span<const double> sum, std::span<const double> rest,
                          std::span<const double> one_end, std::span<const double> other_end) {
    return dot(sum, one_end) + dot(rest, one_end) > 0 &&
           dot(sum, other_end) + dot(rest, other_end) > 0;
  };
  const bool is_straight =
      goes_on(path.momentum_sum, more.momentum_sum, path.first_momentum, more.last_momentum) &&
      goes_on(path.momentum_sum, more.first_momentum, path.first_momentum, more.first_momentum) &&
      goes_on(more.momentum_sum, path.last_momentum, path.last_momentum, more.last_momentum);
  if (random.uniform() < chance_of_more) path.chosen = std::move(more.chosen);
  add_scaled(path.momentum_sum, 1, more.momentum_sum);
  path.last_momentum = std::move(more.last_momentum);
  path.log_weight = log_sum(path.log_weight, more.log_weight);
  return is_straight;
}

std::optional<NoUTurn::Path> NoUTurn::grow(Tip& tip, int depth, Flight& flight) const {
  if (depth == 0) return leap(tip, flight);
  std::optional<Path> path = grow(tip, depth - 1, flight);
  if (!path) return std::nullopt;
  std::optional<Path> more = grow(tip, depth - 1, flight);
  if (!more) return std::nullopt;
  const double share = 1 / (1 + std::exp(path->log_weight - more->log_weight));
  if (!join(*path, std::move(*more), share, *flight.random)) return std::nullopt;
  return path;
}

StepTally NoUTurn::step(RandomStream& random) {
  std::vector<double> momentum(current_.point.size());
  draw_normals(random, momentum);
  Flight flight{&random, dot(momentum, momentum) / 2 - current_.log_density, step_size_};
  Tip growing{current_, momentum};
  Tip resting = growing;
  Path path{momentum, momentum, momentum, std::move(current_)};
  for (int depth = 0; depth < kMostDoublings; ++depth) {
    if (random.uniform() < 0.5) {
      std::swap(growing, resting);
      std::swap(path.first_momentum, path.last_momentum);
      flight.stride = -flight.stride;
    }
    std::optional<Path> more = grow(growing, depth, flight);
    if (!more) break;
    const double odds = std::exp(more->log_weight - path.log_weight);  // which favours going far
    if (!join(path, std::move(*more), odds, random)) break;
  }
  current_ = std::move(path.chosen);
  if (warmed_ < warm_up_length_) {
    ++warmed_;
    tune_step_size(flight.acceptance_sum / flight.tally.gradients);
    learn_shape();
  }
  return flight.tally;
}

void NoUTurn::warm_up(std::size_t count, double acceptance) {
  warm_up_length_ = count;
  warmed_ = 0;
  acceptance_ = acceptance;
  averaging_ = {std::log(step_size_)};
}

void NoUTurn::tune_step_size(double acceptance) {
  auto& [anchor, count, mean_shortfall, mean_log_size] = averaging_;
  count += 1;
  mean_shortfall += (acceptance_ - acceptance - mean_shortfall) / (count + 10);
  const double log_size = anchor - 7 * std::sqrt(count) * mean_shortfall;
  mean_log_size = std::lerp(mean_log_size, log_size, std::pow(count, -0.75));
  step_size_ = std::exp(warmed_ == warm_up_length_ ? mean_log_size : log_size);
}

// The old shape counts as a few more points, and as more of them the more there is to estimate.
void NoUTurn::learn_shape() {
  const auto end_of = [&](double share) {
    return static_cast<std::size_t>(share * static_cast<double>(warm_up_length_));
  };
  if (warmed_ <= end_of(kWindowEnds.front()) || warmed_ > end_of(kWindowEnds.back())) return;
  window_.push_back(current_.point);
  if (std::ranges::count(kWindowEnds, warmed_, end_of) == 0) return;

  const auto count = static_cast<double>(window_.size());
  const std::size_t leading = shape_.root.rows();
  const auto trust = [&](double estimated) { return count / (count + estimated + 5); };
  const std::vector<double> ones(window_.size(), 1.0);
  std::vector<double> values(window_.size());
  Matrix points(window_.size(), leading);
  for (std::size_t j = 0; j < current_.point.size(); ++j) {
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = window_[k][j];
    if (j < leading) {
      std::ranges::copy(values, points.column(j).begin());
      continue;
    }
    double& deviation = shape_.deviations[j - leading];
    deviation = std::sqrt(
        std::lerp(deviation * deviation, std::pow(weighted_deviation(values, ones), 2), trust(0)));
  }
  Matrix covariance = covariance_of_columns(std::move(points));
  std::ranges::transform(product(shape_.root, transposed(shape_.root)).values(),
                         covariance.values(), covariance.values().begin(),
                         [&](double old, double seen) {
                           return std::lerp(old, seen, trust(static_cast<double>(leading)));
                         });
  shape_.root = cholesky_factor(covariance);
  window_.clear();
  averaging_ = {averaging_.mean_log_size};
  refresh();
}

}  // namespace plateau
