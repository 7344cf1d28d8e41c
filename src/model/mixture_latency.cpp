#include "model/mixture_latency.hpp"

#include <utility>

namespace plateau {

std::vector<NormalComponent> components_of(std::span<const double> numbers) {
  std::vector<NormalComponent> components;
  for (; numbers.size() >= 3; numbers = numbers.subspan(3)) {
    if (numbers[0] > 0) components.push_back({numbers[0], numbers[1], numbers[2]});
  }
  return components;
}

std::unique_ptr<const Latency> MixtureLatency::load(const Document& saved, const Model& model) {
  std::vector<NormalComponent> components = components_of(saved["components"].numbers());
  require_sound(
      !components.empty() && model.uncertainty.coverage() > Coverage::one_patient &&
          std::ranges::all_of(components, [](const NormalComponent& c) { return c.deviation > 0; }),
      "its mixture is malformed");
  return std::make_unique<MixtureLatency>(std::move(components));
}

template <class Function>
double MixtureLatency::log_mean(double residual, Function log_term) const {
  double largest = -kInfinity;
  double sum = 0;
  for (const NormalComponent& component : components_) {
    const auto [factor, exponent] =
        log_term(component, (residual - component.mean) / component.deviation);
    if (exponent > largest) sum *= std::exp(std::exchange(largest, exponent) - exponent);
    if (exponent > -kInfinity) sum += factor * std::exp(exponent - largest);
  }
  return largest + std::log(sum);
}

// Whichever tail is the smaller keeps its digits.
double MixtureLatency::log_survival(double residual) const {
  double fallen = 0;
  for (const auto& [weight, mean, deviation] : components_)
    fallen += weight * normal_cdf((residual - mean) / deviation);
  if (fallen < 0.999) return std::log1p(-fallen);
  return log_mean(residual, [](const NormalComponent& c, double z) {
    return std::pair(c.weight, log_normal_cdf(-z));
  });
}

double MixtureLatency::log_density(double residual) const {
  return log_mean(residual,
                  [](const NormalComponent& c, double z) {
                    return std::pair(c.weight / c.deviation, -z * z / 2);
                  }) -
         kLogRootTwoPi;
}

double MixtureLatency::log_hazard(const LatencyState& state, const Moment& at) const {
  const double residual = at.baseline - state.predictors[0];
  return std::isinf(residual) ? -kInfinity
                              : log_density(residual) - log_survival(residual) - at.baseline;
}

Document MixtureLatency::save() const {
  std::vector<double> numbers;
  for (const auto& [weight, mean, deviation] : components_)
    numbers.insert(numbers.end(), {weight, mean, deviation});
  return Document::Fields{{"kind", std::string("normal_mixture")},
                          {"components", Document::of_numbers(numbers)}};
}

}  // namespace plateau
