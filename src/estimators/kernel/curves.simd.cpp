#include "estimators/kernel/curves.hpp"

#include "numerics/pack.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN
namespace {

constexpr std::size_t kGridWidth = PerBandwidth().size();
constexpr double kNoCurve = std::numeric_limits<double>::quiet_NaN();
static_assert(kGridWidth % kLanes == 0);

// Taking tied events one at a time gives the same product as taking them together.
void grid_curves(std::span<const Neighbour> patients, const PerBandwidth& inverse_squares,
                 PerBandwidth* out) {
  std::size_t events = 0;
  for (const Neighbour& patient : patients) events += patient.had_event ? 1 : 0;
  for (std::size_t lane = 0; lane < kGridWidth; lane += kLanes) {
    const Pack scale = Pack::load(&inverse_squares[lane]);
    Pack at_risk = 1e-300;  // so that an empty risk set gives a factor of 1
    for (std::size_t i = patients.size(), event = events; i-- > 0;) {
      const Pack left = at_risk;
      at_risk = at_risk + max(1.0 - scale * patients[i].squared_distance, 0.0);
      if (patients[i].had_event) (left / at_risk).store(&out[event--][lane]);
    }
    Pack survival = select(at_risk > 1e-200, Pack(1.0), Pack(kNoCurve));
    survival.store(&out[0][lane]);
    for (std::size_t event = 1; event <= events; ++event) {
      survival = survival * max(Pack::load(&out[event][lane]), 1e-100);
      survival.store(&out[event][lane]);
    }
  }
}

void to_latency(std::span<PerBandwidth> curves) {
  for (std::size_t lane = 0; lane < kGridWidth; lane += kLanes) {
    const Pack cure = Pack::load(&curves.back()[lane]);
    const Pack scale = select(cure < 1.0, 1.0 / (1.0 - cure), Pack(0.0));
    for (PerBandwidth& curve : curves)
      ((Pack::load(&curve[lane]) - cure) * scale).store(&curve[lane]);
  }
}

void add_gaps(std::span<const Gap> gaps, const PerBandwidth* curves, PerBandwidth& losses) {
  for (std::size_t lane = 0; lane < kGridWidth; lane += kLanes) {
    Pack sum = Pack::load(&losses[lane]);
    for (const Gap& gap : gaps) {
      const Pack miss = Pack::load(&curves[gap.events][lane]) - gap.target;
      sum = sum + gap.weight * select(abs(miss) < 2.0, miss * miss, Pack(1.0));
    }
    sum.store(&losses[lane]);
  }
}

constexpr GridKernels kGridKernels{grid_curves, to_latency, add_gaps};

}  // namespace
PLATEAU_ISA_END

template <>
const GridKernels& compiled_grid_kernels<PLATEAU_THIS_ISA>() {
  return kGridKernels;
}

}  // namespace plateau
