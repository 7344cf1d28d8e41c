#include "learners/network.hpp"

namespace plateau {

void Network::activate(std::span<const double> features, std::span<double> activations) const {
  for (std::size_t unit = 0; unit < units; ++unit) {
    const double sum =
        std::transform_reduce(features.begin(), features.end(), &weights[into_unit(0, unit)],
                              weights[into_unit(inputs, unit)]);
    activations[unit] = 1 - 2 / (1 + std::exp(2 * sum));
  }
}

double Network::output(std::span<const double> activations, std::size_t index) const {
  return dot(activations.first(units), std::span(weights).subspan(into_output(0, index))) +
         weights[into_output(units, index)];
}

Document save_networks(std::span<const Network> networks) {
  Document::List saved;
  for (const Network& network : networks)
    saved.emplace_back(Document::Fields{{"units", static_cast<double>(network.units)},
                                        {"weights", Document::of_numbers(network.weights)}});
  return saved;
}

std::vector<Network> load_networks(const Document& saved, std::size_t inputs, std::size_t outputs) {
  std::vector<Network> networks;
  for (const Document& entry : saved.items()) {
    Network& network = networks.emplace_back(
        Network{inputs, saved_index(entry["units"].number(), kMaxUnits + 1), outputs, {}});
    network.weights = entry["weights"].numbers(network.weight_count());
  }
  require_sound(!networks.empty(), "it has no network");
  return networks;
}

double NetworkMean::operator()(std::span<const double> features) const {
  double sum = 0;
  std::array<double, kMaxUnits> activations;
  for (const Network& network : networks_) {
    network.activate(features, activations);
    sum += network.output(activations, 0);
  }
  return sum / static_cast<double>(networks_.size());
}

}  // namespace plateau
