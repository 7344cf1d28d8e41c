// The registry of families, and the adapter that evaluates any of them. It is heavy to compile, so
// other code goes through distribution.hpp.
#pragma once

#include <algorithm>

#include "distributions/distribution.hpp"
#include "distributions/ewe.hpp"
#include "distributions/frechet.hpp"
#include "distributions/genf.hpp"
#include "distributions/gmw.hpp"
#include "distributions/gompertz.hpp"
#include "distributions/loglogistic.hpp"
#include "distributions/monotone_spline.hpp"
#include "distributions/piecewise.hpp"
#include "distributions/spline.hpp"
#include "distributions/weibull.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

template <class... Members>
struct FamilyList {
  static_assert(std::ranges::equal(std::array{Members::kInfo.name...}, kFamilyNames));

  /// An array of Entry<Family>::kValue, by position in the list.
  template <template <class> class Entry>
  static constexpr std::array kTable{Entry<Members>::kValue...};
};

/// In the order of kFamilyNames.
using Families = FamilyList<Exponential, Weibull, WeibullPh, LogNormal, LogLogistic, Gamma,
                            GeneralisedGamma, GeneralisedF, Gompertz, Frechet, Gmw, Ewe, Eee, Ere,
                            We, Ee, Re, Piecewise, Spline, LatentSpline, MonotoneSpline>;

template <class T, std::size_t N>
void copy_jet(const Jet<T, N>& jet, Expansion<T>& out) {
  out.value = jet.value;
  for (std::size_t i = 0; i < N; ++i) out.gradient[i] = jet.gradient[i];
  for (std::size_t k = 0; k < jet.hessian.size(); ++k) out.hessian[k] = jet.hessian[k];
}

/// Evaluates a family at parameters `p`, with derivatives in them up to at least `kOrder`.
template <class Family, int kOrder, class T>
void expand(Knots knots, const Time<T>& t, const T* p, Expansion<T>& log_survival,
            Expansion<T>& log_hazard) {
  if constexpr (Family::kInfo.knots != KnotRule::none) {
    Family::template expand<kOrder>(knots, t, p, log_survival, log_hazard);
  } else if constexpr (kOrder > 0) {
    using J = Jet<T, Family::kInfo.fixed_size()>;
    std::array<J, Family::kInfo.fixed_size()> variables;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < variables.size(); ++i) variables[i] = J::variable(i, p[i]);
    const Lifetime<J> found = Family::at(t, variables.data());
    copy_jet(found.log_survival, log_survival);
    copy_jet(found.log_hazard, log_hazard);
  } else {
    const Lifetime<T> found = Family::at(t, p);
    log_survival.value = found.log_survival;
    log_hazard.value = found.log_hazard;
  }
}

PLATEAU_ISA_END
}  // namespace plateau
