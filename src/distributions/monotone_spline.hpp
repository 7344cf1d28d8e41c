// The generalised odds-rate model on a monotone spline:
//   Su = (1 + r A)^(-1/r),   A = e^eta (c1 I1(t) + c2 I2(t) + ...),   every c at least 0.
// The I are cubic I-splines, which rise from 0 at the first knot to 1 at the last. At r = 0,
// Su = exp(-A). The formulas take r, a flag for a zero tail, and then the knots.
#pragma once

#include "distributions/family.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

/// Entry l is of I(l), and there is no entry 0.
template <class T>
struct MonotoneBasis {
  std::size_t size;
  std::array<T, kMaxParameters + 1> level;
  std::array<T, kMaxParameters + 1> slope;

  /// By de Boor's recurrence: I(l) is the sum of the cubic B-splines from l on.
  MonotoneBasis(Knots knots, T time) : size(knots.size() + 2) {
    const auto knot = [&](std::size_t i) {
      return knots[std::clamp<std::size_t>(i, 3, knots.size() + 2) - 3];
    };
    const auto over_width = [&](std::size_t i, std::size_t degree) {
      return knot(i + degree) > knot(i) ? 1 / (knot(i + degree) - knot(i)) : 0;
    };
    const T t = min(time, T(knots.back()));
    for (std::size_t i = 0; i <= size; ++i)
      level[i] = select(t > knot(i) && !(t > knot(i + 1)), T(1.0), T(0.0));
    for (std::size_t degree = 1; degree <= 3; ++degree) {
      for (std::size_t i = 0; i < size; ++i) {
        const T rising = level[i] * over_width(i, degree);
        slope[i] = select(time > t, T(0.0), 3.0 * rising);
        level[i] = (t - knot(i)) * rising +
                   (knot(i + degree + 1) - t) * over_width(i + 1, degree) * level[i + 1];
      }
    }
    for (std::size_t i = size - 1; i > 1; --i) level[i - 1] = level[i - 1] + level[i];
  }
};

struct MonotoneSpline {
  static void sensitivity(double time, Knots constants, double* out) {
    const MonotoneBasis<double> basis(constants.subspan(2), time);
    double total = 1;
    for (std::size_t l = 1; l < basis.size; ++l) total += basis.level[l];
    for (std::size_t l = 1; l < basis.size; ++l) out[l] = basis.level[l] / total;
  }

  /// A curve that ends with next to nobody left. From one that ends high, the fit can settle with
  /// the cured counted among the uncured.
  static std::vector<Start> starts(const EventTimes& /*events*/, Knots constants) {
    std::vector<double> values(constants.size(), 16 / static_cast<double>(constants.size() - 1));
    values[0] = 0;
    return {{values}};
  }

  static constexpr FamilyInfo kInfo{.name = "monotone_spline",
                                    .latency_scale = kLogHazardRatio,
                                    .knots = KnotRule::monotone,
                                    .starts = starts,
                                    .sensitivity = sensitivity};

  /// From eta, the spline and its slope.
  template <class J, class T>
  static Lifetime<J> from_spline(Knots constants, const Time<T>& t, const J& eta, const J& level,
                                 const J& slope) {
    constexpr double kEnded = -600;  // stands in for log 0, so that derivatives stay finite
    const double rate = constants[0];
    const J odds = capped_exp(eta) * level;
    const auto rising = value_of(slope) > 0.0;
    const J log_rate = eta + select(rising, log(select(rising, slope, constant_like(eta, 1.0))),
                                    constant_like(eta, -HUGE_VAL));
    const J log_divisor = rate == 0 ? constant_like(eta, 0.0) : log1p(odds * rate);
    const J log_survival = rate == 0 ? -odds : log_divisor * (-1 / rate);
    return {constants[1] == 0
                ? log_survival
                : select(t.value > constants.back(), log_survival + kEnded, log_survival),
            log_rate - log_divisor};
  }

  template <int kOrder, class T>
  static void spread(const MonotoneBasis<T>& basis, const Jet<T, 3>& f, Expansion<T>& out) {
    const auto along = [&](std::size_t l, T by_level, T by_slope) {
      return by_level * basis.level[l] + by_slope * basis.slope[l];
    };
    out.value = f.value;
    out.gradient[0] = f.gradient[0];
    out.hessian[0] = f.hessian[0];
    for (std::size_t l = 1; l < basis.size; ++l) {
      out.gradient[l] = along(l, f.gradient[1], f.gradient[2]);
      if constexpr (kOrder < 2) continue;
      out.hessian[pair_index(l, 0)] =
          along(l, f.hessian[pair_index(1, 0)], f.hessian[pair_index(2, 0)]);
      const T by_level = along(l, f.hessian[pair_index(1, 1)], f.hessian[pair_index(2, 1)]);
      const T by_slope = along(l, f.hessian[pair_index(2, 1)], f.hessian[pair_index(2, 2)]);
      for (std::size_t j = 1; j <= l; ++j)
        out.hessian[pair_index(l, j)] = along(j, by_level, by_slope);
    }
  }

  template <int kOrder, class T>
  static void expand(Knots constants, const Time<T>& t, const T* p, Expansion<T>& log_survival,
                     Expansion<T>& log_hazard) {
    const MonotoneBasis<T> basis(constants.subspan(2), t.value);
    T level = 0.0;
    T slope = 0.0;
    for (std::size_t l = 1; l < basis.size; ++l) {
      level = level + p[l] * basis.level[l];
      slope = slope + p[l] * basis.slope[l];
    }
    if constexpr (kOrder > 0) {
      using J = Jet<T, 3>;
      const Lifetime<J> found = from_spline(constants, t, J::variable(0, p[0]),
                                            J::variable(1, level), J::variable(2, slope));
      spread<kOrder>(basis, found.log_survival, log_survival);
      spread<kOrder>(basis, found.log_hazard, log_hazard);
    } else {
      const Lifetime<T> found = from_spline(constants, t, p[0], level, slope);
      log_survival.value = found.log_survival;
      log_hazard.value = found.log_hazard;
    }
  }
};

PLATEAU_ISA_END
}  // namespace plateau
