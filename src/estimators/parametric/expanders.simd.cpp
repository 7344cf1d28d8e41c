#include "estimators/parametric/expanders.hpp"

#include "distributions/families.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN
namespace {

using Lanes = std::array<double, kLanes>;

template <class Family>
void expand_lane_by_lane(Knots knots, const Time<Pack>& t, const Pack* p,
                         Expansion<Pack>& log_survival, Expansion<Pack>& log_hazard) {
  constexpr std::size_t kSize = Family::kInfo.fixed_size();
  std::array<Lanes, kSize + 2> inputs;
  for (std::size_t i = 0; i < kSize; ++i) p[i].store(inputs[i].data());
  t.value.store(inputs[kSize].data());
  t.log.store(inputs[kSize + 1].data());

  std::array<std::array<Expansion<double>, kLanes>, 2> found;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    std::array<double, kSize + 2> own;
    for (std::size_t i = 0; i < own.size(); ++i) own[i] = inputs[i][lane];
    expand<Family, 2, double>(knots, {own[kSize], own[kSize + 1]}, own.data(), found[0][lane],
                              found[1][lane]);
  }
  for (std::size_t part = 0; part < 2; ++part) {
    const auto collect = [&](auto entry_of) {
      Lanes lanes;
      for (std::size_t lane = 0; lane < kLanes; ++lane) lanes[lane] = entry_of(found[part][lane]);
      return Pack::load(lanes.data());
    };
    Expansion<Pack>& out = part == 0 ? log_survival : log_hazard;
    out.value = collect([](const auto& x) { return x.value; });
    for (std::size_t i = 0; i < kSize; ++i)
      out.gradient[i] = collect([i](const auto& x) { return x.gradient[i]; });
    for (std::size_t k = 0; k < pair_index(kSize, 0); ++k)
      out.hessian[k] = collect([k](const auto& x) { return x.hessian[k]; });
  }
}

/// For the small families that most fits use. Inlining the large ones gains little and compiles
/// slowly.
template <class Family>
[[gnu::flatten]] void expand_inlined(Knots knots, const Time<Pack>& t, const Pack* p,
                                     Expansion<Pack>& log_survival, Expansion<Pack>& log_hazard) {
  expand<Family, 2>(knots, t, p, log_survival, log_hazard);
}

template <class Family>
constexpr PackExpander choose_expander() {
  if constexpr (Family::kInfo.lane_by_lane) {
    return expand_lane_by_lane<Family>;
  } else if constexpr (Family::kInfo.fixed_size() <= 2) {
    return expand_inlined<Family>;
  } else {
    return expand<Family, 2, Pack>;
  }
}

template <class Family>
struct ExpanderOf {
  static constexpr PackExpander kValue = choose_expander<Family>();
};

}  // namespace

PackExpander pack_expander(const Distribution& distribution, bool second_order) {
  // With many parameters, the Hessian is most of the work.
  const KnotRule rule = distribution.info().knots;
  if (!second_order && rule == KnotRule::pieces) return expand<Piecewise, 1, Pack>;
  if (!second_order && rule == KnotRule::monotone) return expand<MonotoneSpline, 1, Pack>;
  return Families::kTable<ExpanderOf>[distribution.index()];
}

PLATEAU_ISA_END
}  // namespace plateau
