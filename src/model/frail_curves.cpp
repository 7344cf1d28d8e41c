#include "model/frail_curves.hpp"

#include "numerics/hermite.hpp"

namespace plateau {
namespace {

const std::vector<NormalNode>& effect_nodes() {
  static const std::vector<NormalNode> nodes = hermite_rule(31);
  return nodes;
}

}  // namespace

FrailCurves::FrailCurves(const Model& conditional, EffectsRoot root, std::vector<Shifts> clusters)
    : inner_(conditional.latency),
      predictor_count_(conditional.encoding.designs.size() - conditional.latency_design()),
      has_cure_(conditional.has_cure()),
      link_(conditional.link),
      root_(root),
      clusters_(std::move(clusters)) {
  effect_nodes();  // so that scoring allocates nothing
}

void FrailCurves::install(EffectsRoot root, std::vector<Shifts> clusters, Model& model) {
  const auto curves = std::make_shared<const FrailCurves>(model, root, std::move(clusters));
  model.latency = curves;
  if (model.has_cure()) model.surface = curves;
}

const Shifts* FrailCurves::shifts_of(const LatencyState& patient) const {
  return patient.cluster >= 0 && patient.cluster < static_cast<double>(clusters_.size())
             ? &clusters_[static_cast<std::size_t>(patient.cluster)]
             : nullptr;
}

double FrailCurves::mean_cure(double predictor, double deviation) const {
  if (deviation == 0) return cure_probability(link_, predictor);
  double sum = 0;
  for (const auto& [at, weight] : effect_nodes())
    sum += weight * cure_probability(link_, predictor + deviation * at);
  return sum;
}

double FrailCurves::predictor(const LatencyState& patient) const {
  if (const Shifts* own = shifts_of(patient)) return patient.incidence + own->incidence;
  return predictor_for_cure(
      link_,
      std::clamp(mean_cure(patient.incidence, root_.incidence_deviation()), 1e-300, 1 - 1e-15));
}

// The state's curves hold the latency effects to average over, and their weights among the uncured.
// `derived` is their number.
bool FrailCurves::prepare(LatencyState& state) const {
  auto& [effects, weights] = state.curves;
  if (const Shifts* own = shifts_of(state); own != nullptr || root_.latency == 0) {
    effects[0] = own != nullptr ? own->latency : 0;
    state.derived[0] = weights[0] = 1;
    return true;
  }
  std::size_t count = 0;
  for (const auto& [at, weight] : effect_nodes()) {
    effects[count] = root_.latency * at;
    weights[count++] =
        weight *
        (has_cure_ && root_.shared != 0
             ? std::max(1e-15, 1 - mean_cure(state.incidence + root_.shared * at, root_.incidence))
             : 1);
  }
  state.derived[0] = static_cast<double>(count);
  return true;
}

double FrailCurves::average(const LatencyState& state, const Moment& at, bool of_hazard) const {
  const auto& [effects, weights] = state.curves;
  std::array<double, kMaxPredictors> shifted;
  std::copy_n(state.predictors, predictor_count_, shifted.begin());
  LatencyState own(shifted.data());
  inner_->prepare(own);
  auto& [cumulatives, log_hazards] = own.curves;
  const auto count = static_cast<std::size_t>(state.derived[0]);
  for (std::size_t k = 0; k < count; ++k) {
    shifted[0] = state.predictors[0] + effects[k];
    cumulatives[k] = inner_->cumulative_hazard(own, at);
    log_hazards[k] = of_hazard ? inner_->log_hazard(own, at) : 0;
  }
  const double least = *std::min_element(cumulatives.begin(), cumulatives.begin() + count);
  if (count == 1 || std::isinf(least)) return of_hazard ? log_hazards[0] : least;
  double fallen = 0;
  double left = 0;
  double rate = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const double fall = -std::expm1(least - cumulatives[k]);
    fallen += weights[k] * fall;
    left += weights[k] * (1 - fall);
    if (of_hazard) rate += weights[k] * std::exp(least - cumulatives[k] + log_hazards[k]);
  }
  return of_hazard ? std::log(rate / left) : least + std::log1p(fallen / left);
}

Document FrailCurves::save() const {
  std::vector<double> shifts;
  for (const auto& [latency, incidence] : clusters_)
    shifts.insert(shifts.end(), {latency, incidence});
  return Document::Fields{
      {"kind", std::string("frailty")},
      {"conditional", inner_->save()},
      {"root", Document::of_numbers(std::array{root_.latency, root_.shared, root_.incidence})},
      {"effects", Document::of_numbers(shifts)}};
}

void FrailCurves::load(const Document& saved, Model& model) {
  require_sound(model.uncertainty.coverage() > Coverage::one_patient,
                "its frailties are malformed");
  const std::vector<double> root = saved["root"].numbers(3);
  const std::vector<double> shifts = saved["effects"].numbers();
  std::vector<Shifts> clusters(shifts.size() / 2);
  for (std::size_t c = 0; c < clusters.size(); ++c)
    clusters[c] = {shifts[2 * c], shifts[2 * c + 1]};
  install({root[0], root[1], root[2]}, std::move(clusters), model);
}

}  // namespace plateau
