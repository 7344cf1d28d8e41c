// Restricted cubic splines in y = log t: Royston and Parmar's model, and the latent-cure spline.
// Knots are on the log scale and include both boundaries.
#pragma once

#include "distributions/family.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

/// Each basis function's value and its slope in y.
template <class T>
struct SplineBasis {
  std::size_t size;
  std::array<T, kMaxParameters> level;
  std::array<T, kMaxParameters> slope;

  /// Appends, for each inner knot k, (y - k)+^3 less the shares of the same at the two boundaries
  /// that make it straight beyond them. With `direction` -1 the cubes are of (k - y)+.
  void add_cubics(Knots knots, T y, double direction) {
    const T inside = min(max(y, T(knots.front())), T(knots.back()));  // the cubes cancel outside
    const auto beyond = [&](double knot) { return max(direction * (inside - knot), T(0.0)); };
    const T first = beyond(knots.front());
    const T last = beyond(knots.back());
    for (std::size_t j = 1; j + 1 < knots.size(); ++j, ++size) {
      const double share = (knots.back() - knots[j]) / (knots.back() - knots.front());
      const T own = beyond(knots[j]);
      slope[size] = 3 * direction * (own * own - share * first * first - (1 - share) * last * last);
      level[size] = own * own * own - share * first * first * first -
                    (1 - share) * last * last * last + slope[size] * (y - inside);
    }
  }

  /// The spline's value and slope, as two variables.
  std::array<T, 2> combine(const T* p) const {
    std::array<T, 2> sums{0.0, 0.0};
    for (std::size_t j = 0; j < size; ++j)
      sums = {sums[0] + p[j] * level[j], sums[1] + p[j] * slope[j]};
    return sums;
  }

  /// The chain rule from those two variables to the parameters.
  void spread(const Jet<T, 2>& f, Expansion<T>& out) const {
    out.value = f.value;
    for (std::size_t i = 0; i < size; ++i) {
      out.gradient[i] = f.gradient[0] * level[i] + f.gradient[1] * slope[i];
      const T by_level = f.hessian[0] * level[i] + f.hessian[1] * slope[i];
      const T by_slope = f.hessian[1] * level[i] + f.hessian[2] * slope[i];
      for (std::size_t j = 0; j <= i; ++j)
        out.hessian[pair_index(i, j)] = by_level * level[j] + by_slope * slope[j];
    }
  }
};

/// `Self` provides basis(knots, y) and from_spline(knots, t, level, slope).
template <class Self>
struct SplineFamily {  // NOLINT(bugprone-crtp-constructor-accessibility): never constructed
  template <int kOrder, class T>
  static void expand(Knots knots, const Time<T>& t, const T* p, Expansion<T>& log_survival,
                     Expansion<T>& log_hazard) {
    const SplineBasis<T> basis = Self::basis(knots, t.log);
    const auto [level, slope] = basis.combine(p);
    if constexpr (kOrder > 0) {
      const auto found =
          Self::from_spline(knots, t, Jet<T, 2>::variable(0, level), Jet<T, 2>::variable(1, slope));
      basis.spread(found.log_survival, log_survival);
      basis.spread(found.log_hazard, log_hazard);
    } else {
      const Lifetime<T> found = Self::from_spline(knots, t, level, slope);
      log_survival.value = found.log_survival;
      log_hazard.value = found.log_hazard;
    }
  }

  static void sensitivity(double time, Knots knots, double* out) {
    const SplineBasis<double> basis = Self::basis(knots, std::log(time));
    for (std::size_t j = 1; j < basis.size; ++j) out[j] = basis.level[j];
  }
};

/// log H = eta + s1 y + s2 v2(y) + ...
struct Spline : SplineFamily<Spline> {
  static constexpr FamilyInfo kInfo{
      .name = "spline",
      .latency_scale = kLogHazardRatio,
      .special_cases = "exponential, weibull, weibull_ph",
      .knots = KnotRule::spline,
      .starts = [](const EventTimes& events, Knots knots) -> std::vector<Start> {
        std::vector<double> values(knots.size());
        values[0] = -events.weibull_shape() * events.weibull_log_scale();
        values[1] = events.weibull_shape();
        return {{values}};
      },
      .sensitivity = sensitivity};

  template <class T>
  static SplineBasis<T> basis(Knots knots, T y) {
    SplineBasis<T> result;
    result.size = 2;
    result.level[0] = result.slope[1] = 1.0;
    result.level[1] = y;
    result.slope[0] = 0.0;
    result.add_cubics(knots, y, 1);
    return result;
  }

  template <class J, class T>
  static Lifetime<J> from_spline(Knots /*knots*/, const Time<T>& t, const J& level,
                                 const J& slope) {
    return from_log_cumulative_hazard(level, log(slope) - t.log);
  }
};

/// log(1 - Su) = s2 v2(y) + s3 v3(y) + ..., which is 0 from the last knot on. There is no eta.
struct LatentSpline : SplineFamily<LatentSpline> {
  /// Stands in for 0 where the curve has ended, so that derivatives stay finite.
  static constexpr double kEnded = 1e-100;

  template <class T>
  static SplineBasis<T> basis(Knots knots, T y) {
    SplineBasis<T> result;
    result.size = 1;
    result.level[0] = result.slope[0] = 0.0;
    result.add_cubics(knots, y, -1);
    return result;
  }

  template <class J, class T>
  static Lifetime<J> from_spline(Knots knots, const Time<T>& t, const J& level, const J& slope) {
    const auto running = t.log < knots.back();
    const J log_distribution = select(running, level, constant_like(level, -kEnded));
    const J log_survival = log_one_minus_exp(log_distribution);
    const J log_slope = select(running, log(select(running, slope, constant_like(level, 1.0))),
                               constant_like(level, -1e4));
    return {log_survival, log_distribution + log_slope - t.log - log_survival};
  }

  /// Each basis function rises to 0, so equal positive coefficients give a distribution.
  static std::vector<Start> starts(const EventTimes& events, Knots knots) {
    std::vector<double> values(knots.size() - 1, 1.0);
    const double middle = std::fmin(events.mean, (knots.front() + 3 * knots.back()) / 4);
    values.assign(values.size(), std::log(0.5) / basis(knots, middle).combine(values.data())[0]);
    return {{values}};
  }

  static constexpr FamilyInfo kInfo{.name = "latent_spline",
                                    .latency_scale = "none",
                                    .knots = KnotRule::latent_spline,
                                    .starts = starts,
                                    .sensitivity = sensitivity};
};

PLATEAU_ISA_END
}  // namespace plateau
