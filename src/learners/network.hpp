// The one neural network: a layer of tanh units between the features and some outputs.
#pragma once

#include "learners/learner.hpp"

namespace plateau {

inline constexpr std::size_t kMaxUnits = 64;

struct Network {
  std::size_t inputs = 0;
  std::size_t units = 0;
  std::size_t outputs = 0;

  /// A column per unit, of its inputs' weights and then its bias; then the same for each output.
  std::vector<double> weights = std::vector<double>(weight_count());

  std::size_t weight_count() const { return (inputs + 1) * units + (units + 1) * outputs; }
  std::size_t into_unit(std::size_t input, std::size_t unit) const {
    return input + (inputs + 1) * unit;
  }
  std::size_t into_output(std::size_t unit, std::size_t output) const {
    return (inputs + 1) * units + unit + (units + 1) * output;
  }

  void activate(std::span<const double> features, std::span<double> activations) const;
  double output(std::span<const double> activations, std::size_t index) const;
};

Document save_networks(std::span<const Network> networks);
std::vector<Network> load_networks(const Document& saved, std::size_t inputs, std::size_t outputs);

/// The mean of some networks' one output.
class NetworkMean final : public LearntFunction {
 public:
  explicit NetworkMean(std::vector<Network> networks) : networks_(std::move(networks)) {}

  double operator()(std::span<const double> features) const override;
  Document save() const override {
    return Document::Fields{{"kind", std::string("networks")},
                            {"networks", save_networks(networks_)}};
  }

 private:
  std::vector<Network> networks_;
};

}  // namespace plateau
