#include "estimators/bayesian/car_fields.hpp"

#include <algorithm>

#include "numerics/matrix.hpp"

namespace plateau {
namespace {

enum Hyper : std::size_t { kLogFirstSd, kLogSecondSd, kAtanhCorrelation, kLogitAlpha };

std::vector<double> neighbour_counts(const Edges& borders, std::size_t regions) {
  std::vector<double> counts(regions);
  for (const auto& [one, other] : borders) {
    counts[one] += 1;
    counts[other] += 1;
  }
  return counts;
}

std::vector<double> at_least_one(std::vector<double> counts) {
  for (double& count : counts) count = std::max(count, 1.0);
  return counts;
}

/// The deviations are half normal, and the correlation and alpha uniform. The last slope arrives as
/// that in alpha itself.
double log_hyperprior(const CarFields::State& state, std::span<double> gradient) {
  const double share = state.alpha / GraphDeterminant::kLargestAlpha;
  const std::array variances{state.first_sd * state.first_sd, state.second_sd * state.second_sd};
  gradient[kLogFirstSd] += 1 - variances[0];
  gradient[kLogSecondSd] += 1 - variances[1];
  gradient[kAtanhCorrelation] -= 2 * state.correlation;
  gradient[kLogitAlpha] = gradient[kLogitAlpha] * state.alpha * (1 - share) + 1 - 2 * share;
  return std::log(state.first_sd * state.second_sd * state.apart * state.apart * share *
                  (1 - share)) -
         (variances[0] + variances[1]) / 2;
}

}  // namespace

CarFields::CarFields(Edges borders, std::vector<std::array<double, 2>> information, Job& job)
    : borders_(std::move(borders)),
      information_(std::move(information)),
      neighbours_(neighbour_counts(borders_, information_.size())),
      degrees_(at_least_one(neighbours_)),
      border_ends_(std::max(1.0, 2 * static_cast<double>(borders_.size()))),
      determinant_(degrees_, borders_, job) {}

double CarFields::level_of(std::span<const double> field) const {
  return dot(neighbours_, field) / border_ends_;
}

// How much of a field's precision in a region comes from its rows.
double CarFields::data_share(const State& state, std::size_t entry) const {
  return 1 - degrees_[entry < size() ? entry : entry - size()] * state.spreads[entry] *
                 state.spreads[entry];
}

CarFields::State CarFields::state_at(std::span<const double> point) const {
  State state{point,
              std::exp(point[kLogFirstSd]),
              std::exp(point[kLogSecondSd]),
              std::tanh(point[kAtanhCorrelation]),
              1 / std::cosh(point[kAtanhCorrelation]),
              GraphDeterminant::kLargestAlpha / (1 + std::exp(-point[kLogitAlpha]))};
  state.spreads = state.fields = state.effects = std::vector<double>(2 * size());
  const double own_sd = state.second_sd * state.apart;
  const double tilt = state.correlation / state.apart;
  for (std::size_t r = 0, s = size(); r < size(); ++r, ++s) {
    state.spreads[r] =
        1 / std::sqrt(degrees_[r] + state.first_sd * state.first_sd * information_[r][0]);
    state.spreads[s] = 1 / std::sqrt(degrees_[r] + own_sd * own_sd * information_[r][1]);
    state.fields[r] = state.spreads[r] * point[kHyperCount + r];
    state.fields[s] =
        state.spreads[s] * point[kHyperCount + s] - tilt * data_share(state, s) * state.fields[r];
  }
  const std::array levels{level_of(state.fields), level_of(std::span(state.fields).last(size()))};
  for (std::size_t r = 0, s = size(); r < size(); ++r, ++s) {
    const double is_joined = std::min(neighbours_[r], 1.0);
    const double shared = state.fields[r] - is_joined * levels[0];
    state.effects[r] = state.first_sd * shared;
    state.effects[s] = own_sd * (tilt * shared + state.fields[s] - is_joined * levels[1]);
  }
  return state;
}

double CarFields::log_density(const State& state, std::span<double> gradient) const {
  const std::span<double> slopes = gradient.subspan(kHyperCount);
  for (std::size_t r = 0, s = size(); r < size(); ++r, ++s) {
    gradient[kLogFirstSd] += slopes[r] * state.effects[r];
    gradient[kLogSecondSd] += slopes[s] * state.effects[s];
    gradient[kAtanhCorrelation] +=
        slopes[s] * (state.second_sd / state.first_sd * state.effects[r] -
                     state.correlation * state.effects[s]);
    slopes[r] = state.first_sd * slopes[r] + state.second_sd * state.correlation * slopes[s];
    slopes[s] *= state.second_sd * state.apart;
  }
  double value = 0;
  for (const std::size_t first : {std::size_t{0}, size()})
    value += log_field(std::span(state.fields).subspan(first, size()), state.alpha,
                       slopes.subspan(first, size()), gradient[kLogitAlpha]);
  value += log_volume(state, gradient);
  return value + log_hyperprior(state, gradient);
}

// `slopes` arrive as those in the field less its level. The level has no effect, so its precision
// is kept from vanishing as alpha nears 1.
double CarFields::log_field(std::span<const double> field, double alpha, std::span<double> slopes,
                            double& by_alpha) const {
  double joined_slope = 0;
  for (std::size_t r = 0; r < size(); ++r)
    joined_slope += std::min(neighbours_[r], 1.0) * slopes[r];
  const double level = level_of(field);
  const double pull = joined_slope / border_ends_ + alpha * level;
  double squares = 0;
  for (std::size_t r = 0; r < size(); ++r) {
    slopes[r] -= degrees_[r] * field[r] + neighbours_[r] * pull;
    squares += degrees_[r] * field[r] * field[r];
  }
  double likeness = -border_ends_ * level * level / 2;
  for (const auto& [one, other] : borders_) {
    slopes[one] += alpha * field[other];
    slopes[other] += alpha * field[one];
    likeness += field[one] * field[other];
  }
  const auto [log_determinant, its_slope] = determinant_(alpha);
  const double has_level = borders_.empty() ? 0 : 1;
  by_alpha += likeness + (its_slope + has_level / (1 - alpha)) / 2;
  return alpha * likeness + (log_determinant - has_level * std::log1p(-alpha) - squares) / 2;
}

// Of the map from the coordinates to the fields, back through which it carries the slopes.
double CarFields::log_volume(const State& state, std::span<double> gradient) const {
  const std::span<double> slopes = gradient.subspan(kHyperCount);
  const double tilt = state.correlation / state.apart;
  double value = 0;
  double by_log_own_sd = 0;
  for (std::size_t r = 0, s = size(); r < size(); ++r, ++s) {
    const double share = data_share(state, s);
    const double by_tilt = -slopes[s] * share * state.fields[r];
    slopes[r] = (slopes[r] - tilt * share * slopes[s]) * state.spreads[r];
    slopes[s] *= state.spreads[s];
    gradient[kLogFirstSd] -= data_share(state, r) * (slopes[r] * state.point[kHyperCount + r] + 1);
    gradient[kAtanhCorrelation] += by_tilt / state.apart;
    by_log_own_sd +=
        2 * tilt * (1 - share) * by_tilt - share * (slopes[s] * state.point[kHyperCount + s] + 1);
    value += std::log(state.spreads[r] * state.spreads[s]);
  }
  gradient[kLogSecondSd] += by_log_own_sd;
  gradient[kAtanhCorrelation] -= state.correlation * by_log_own_sd;
  return value;
}

}  // namespace plateau
