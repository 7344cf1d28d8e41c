#include <numeric>
#include <utility>

#include "evaluation/discrimination.hpp"
#include "evaluation/pair_sums.hpp"
#include "numerics/ranking.hpp"

namespace plateau {
namespace {

constexpr std::size_t kLogisticTerms = 14;

/// 1 / (1 + x) = sum of c(k) x^k on [0, 1], to 4e-11 (Cohen, Rodriguez Villegas and Zagier). With
/// x = exp(-d) that makes the logistic function of a distance a sum of decays, which one sweep adds
/// up.
constexpr std::array<double, kLogisticTerms> kLogisticSeries = [] {
  constexpr auto kCount = static_cast<double>(kLogisticTerms);
  double chebyshev_before = 3;  // at 3, of degrees -1 and 0
  double chebyshev = 1;
  for (std::size_t k = 0; k < kLogisticTerms; ++k)
    chebyshev_before = std::exchange(chebyshev, 6 * chebyshev - chebyshev_before);
  std::array<double, kLogisticTerms> series{};
  double b = -1;
  double c = -chebyshev;
  for (std::size_t term = 0; term < kLogisticTerms; ++term) {
    const auto k = static_cast<double>(term);
    c = b - c;
    series[term] = c / chebyshev;
    b *= (k + kCount) * (k - kCount) / ((k + 0.5) * (k + 1));
  }
  return series;
}();

/// For each place in `sorted`, sums over the earlier places (or the later ones, if `backwards`).
struct LogisticSums {
  Buffer<double> values;  ///< of mass times the logistic function of the distance
  Buffer<double> slopes;  ///< of its derivative in the distance

  LogisticSums() = default;
  LogisticSums(std::span<const double> sorted, std::span<const double> masses, bool backwards)
      : values(sorted.size()), slopes(sorted.size()) {
    std::array<double, kLogisticTerms> decayed{};
    double last = backwards ? sorted.back() : sorted.front();
    for (std::size_t step = 0; step < sorted.size(); ++step) {
      const std::size_t place = backwards ? sorted.size() - 1 - step : step;
      const double decay = std::exp(-std::abs(sorted[place] - std::exchange(last, sorted[place])));
      double power = 1;
      double value = 0;
      double slope = 0;
      for (std::size_t k = 0; k < kLogisticTerms; ++k, power *= decay) {
        const double sum = decayed[k] * power;
        value += kLogisticSeries[k] * sum;
        slope -= static_cast<double>(k) * kLogisticSeries[k] * sum;
        decayed[k] = sum + masses[place];
      }
      values[place] = value;
      slopes[place] = slope;
    }
  }
};

/// The K-index depends on the data only through the coefficients and the covariates, so its
/// interval must allow for the coefficients' error. `by_risk` and `by_uncured` are its derivatives.
double coefficient_variance(const Forecast& forecast, std::span<const double> by_risk,
                            std::span<const double> by_uncured) {
  const Model& model = forecast.study->model();
  if (model.uncertainty.coverage() == Coverage::nothing) return kMissing;
  const Moment at = forecast.typical_moment(model);
  Matrix parts(model.coefficients.size(), by_risk.size() / kCasesPerTask + 1);
  forecast.job->for_ranges(by_risk.size(), kCasesPerTask, [&](Range range) {
    Gradient gradient(model.coefficients.size());
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const Curves curves = forecast.study->curves(i);
      Forecast::log_latency_hazard(curves, at, {&gradient, by_risk[i]});
      if (model.has_cure()) curves.cure({&gradient, -by_uncured[i]});
      curves.flush(gradient);
    }
    std::ranges::copy(gradient.coefficients(), parts.column(range.begin / kCasesPerTask).begin());
  });
  std::vector<double> gradient(
      parts.rows());  // a step baseline moves every risk alike, so drops out
  for (std::size_t task = 0; task < parts.columns(); ++task)
    add_scaled(gradient, 1, parts.column(task));
  return std::pow(model.uncertainty.standard_error(gradient), 2);
}

}  // namespace

Estimate k_index(Forecast& forecast, double /*time*/) {
  if (!has_proportional_hazards(forecast))
    return Estimate::missing("The K-index needs proportional hazards among the uncured.");
  const Cases& cases = forecast.cases();
  PairSums sums(cases.size());
  Buffer<double> by_risk(cases.size());
  for (const Buffer<uint32_t>& fold : forecast.members) {
    if (fold.empty()) continue;
    const SortedRows sorted = sort_by_score(fold, forecast.latency_risk, *forecast.job);
    Buffer<double> masses(fold.size());
    std::ranges::transform(sorted.rows, masses.begin(),
                           [&](uint32_t i) { return cases.weight[i] * forecast.uncured[i]; });
    const double total = std::reduce(masses.begin(), masses.end());
    std::array<LogisticSums, 2> sides;
    forecast.job->for_each_of(
        2, fold.size(), [&](std::size_t way) { sides[way] = {sorted.values, masses, way == 1}; });
    for (std::size_t place = 0; place < fold.size(); ++place) {
      const uint32_t i = sorted.rows[place];
      const double uncured = forecast.uncured[i];
      const double itself = own_share(cases.weight[i]) * uncured;
      sums.agreeing[i] = uncured * (sides[0].values[place] + sides[1].values[place] +
                                    (masses[place] - itself) / 2);
      sums.all[i] = uncured * (total - itself);
      by_risk[i] = masses[place] * (sides[0].slopes[place] - sides[1].slopes[place]);
    }
  }
  const double pairs = dot(sums.all, cases.weight);
  Estimate index = sums.share(forecast);
  if (index.influence.empty()) return index;
  Buffer<double> by_uncured(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    by_risk[i] *= 2 / pairs;
    by_uncured[i] =
        forecast.uncured[i] > 0 ? cases.weight[i] * index.influence[i] / forecast.uncured[i] : 0;
  }
  index.other_variance = coefficient_variance(forecast, by_risk, by_uncured);
  return index;
}

}  // namespace plateau
