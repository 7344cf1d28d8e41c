#include "model/neural_curves.hpp"

#include "model/learnt_surface.hpp"

namespace plateau {

void NeuralCurves::install(const std::shared_ptr<const NeuralCurves>& curves, Model& model) {
  model.latency = curves;
  if (model.has_cure()) model.surface = curves;
}

std::optional<NeuralCurves::Outputs> NeuralCurves::outputs(const double* inputs) const {
  Features::Room room;
  const std::span<const double> values = features_.of(inputs, room);
  if (values.empty()) return std::nullopt;
  Outputs means{};
  for (const Network& network : networks_) {
    std::array<double, kMaxUnits> activations;
    network.activate(values, activations);
    for (std::size_t k = 0; k < network.outputs; ++k)
      means[k] += network.output(activations, k) / static_cast<double>(networks_.size());
  }
  return means;
}

double NeuralCurves::value(const double* inputs) const {
  const std::optional<Outputs> found = outputs(inputs);
  return found ? within_reason((*found)[0]) : kMissing;
}

// The state's first curve holds each bin's chance, up to a common factor.
bool NeuralCurves::prepare(LatencyState& state) const {
  const std::optional<Outputs> found = outputs(state.inputs);
  if (!found) return false;
  for (std::size_t bin = 0; bin < bin_count(); ++bin)
    state.curves[0][bin] = std::exp(std::clamp((*found)[bin + 1], -100.0, 100.0));
  return true;
}

double NeuralCurves::cumulative_hazard(const LatencyState& state, const Moment& at) const {
  double passed = 0;
  double left = 0;
  for (std::size_t bin = 0; bin < bin_count(); ++bin) {
    passed += state.curves[0][bin] * overlap(bin, 0, at.position);
    left += state.curves[0][bin] * overlap(bin, at.position, kInfinity);
  }
  return std::log1p(passed / left);
}

std::vector<BaselineCurve> NeuralCurves::tabulate(const double* /*predictors*/,
                                                  double /*follow_up*/) const {
  fail(Fault::argument,
       "A neural latency has no baseline: each patient has a curve of their own. Predict "
       "uncured_survival instead.");
}

Document NeuralCurves::save() const {
  return Document::Fields{{"kind", std::string("networks")},
                          {"scalings", features_.save()},
                          {"networks", save_networks(networks_)},
                          {"times", Document::of_numbers(clock_.times)},
                          {"positions", Document::of_numbers(clock_.positions)}};
}

void NeuralCurves::load(const Document& saved, Model& model) {
  const Design& design = model.encoding.designs[0];
  EventClock clock{saved["times"].numbers(), {}};
  clock.positions = saved["positions"].numbers(clock.times.size());
  require_sound(!clock.times.empty() && model.uncertainty.coverage() == Coverage::nothing,
                "its latency is malformed");
  install(std::make_shared<NeuralCurves>(Features::load(saved["scalings"], design),
                                         load_networks(saved["networks"], design.features.size(),
                                                       1 + count_time_bins(model.has_cure())),
                                         std::move(clock)),
          model);
}

}  // namespace plateau
