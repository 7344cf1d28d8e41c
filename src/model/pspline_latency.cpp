#include "model/pspline_latency.hpp"

namespace plateau {

PSplineLatency::PSplineLatency(const Model& model, double last_knot) {
  const std::size_t count = model.encoding.designs.size() - model.latency_design() - 1;
  coefficients_.assign(model.coefficients.end() - static_cast<std::ptrdiff_t>(count),
                       model.coefficients.end());
  for (std::size_t k = 1; k <= count - 3; ++k)
    knots_.push_back(last_knot *
                     std::pow(static_cast<double>(k) / static_cast<double>(count - 3), 3));
  for (std::size_t node = 0; node < kHazardNodes; ++node) {
    const double u = hazard_node(node);
    grid_.hazards[node] =
        time_slope(u) * std::exp(std::min(250.0, LocalBasis(u, count).combine(coefficients_)));
  }
  grid_.integrate();
}

std::unique_ptr<const Latency> PSplineLatency::load(const Document& saved, const Model& model) {
  const auto designs = std::span(model.encoding.designs).subspan(model.latency_design());
  const double last_knot = saved["last_knot"].number();
  require_sound(
      designs.size() > kFewestSplines && last_knot > 0 && std::isfinite(last_knot) &&
          std::ranges::all_of(designs.subspan(1),
                              [](const Design& design) { return design.columns.size() == 1; }),
      "its spline is malformed");
  return std::make_unique<PSplineLatency>(model, last_knot);
}

// A moment's position is its u, and its baseline is H0.
Moment PSplineLatency::moment(double time) const {
  const double share = time > 0 ? time / knots_.back() : 0;
  return {time, std::max(0.0, grid_.cumulative(BinPlace(share))), std::cbrt(share)};
}

bool PSplineLatency::prepare(LatencyState& state) const {
  state.derived[0] = std::exp(std::clamp(state.predictors[0], -250.0, 250.0));
  return true;
}

double PSplineLatency::log_hazard(const LatencyState& state, const Moment& at) const {
  return state.predictors[0] +
         LocalBasis(at.position, coefficients_.size()).combine(coefficients_) -
         std::log(knots_.back());
}

void PSplineLatency::add_slopes(const LatencyState& state, const Moment& at,
                                const LatencySlope& slope) const {
  const std::size_t count = coefficients_.size();
  std::array<double, kMaxPredictors> sums{};
  LocalBasis(at.position, count).add_to(sums, slope.by_log_hazard);
  slope.predictors[0] += slope.by_log_hazard;
  if (slope.by_cumulative_hazard != 0) {
    const double by_baseline = slope.by_cumulative_hazard * state.derived[0];
    slope.predictors[0] += by_baseline * at.baseline;
    const BinPlace place(at.time / knots_.back());
    NodeSlopes nodes;
    nodes.add(place, by_baseline);
    const std::array<double, kHazardNodes> by_node = nodes.by_log_hazard(grid_);
    for (std::size_t node = 0; node < kNodesPerBin * (place.bin + 1); ++node)
      LocalBasis(hazard_node(node), count).add_to(sums, by_node[node]);
  }
  for (std::size_t k = 0; k < count; ++k) slope.predictors[k + 1] += sums[k];
}

Document PSplineLatency::save() const {
  return Document::Fields{{"kind", std::string("pspline")}, {"last_knot", knots_.back()}};
}

}  // namespace plateau
