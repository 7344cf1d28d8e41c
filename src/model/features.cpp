#include "model/features.hpp"

namespace plateau {

std::span<const double> Features::of(const double* inputs, Room& room) const {
  for (std::size_t j = 0; j < size(); ++j) {
    const double value = columns_[j].value(inputs);
    if (!std::isfinite(value)) return {};
    room[j] = scalings_[j](value);
  }
  return std::span(room).first(size());
}

Document Features::save() const {
  std::vector<double> values;
  for (const Scaling& scaling : scalings_)
    values.insert(values.end(), {scaling.centre, scaling.deviation});
  return Document::of_numbers(values);
}

Features Features::load(const Document& saved, const Design& design) {
  require_sound(!design.features.empty() && design.features.size() <= kMaxFeatures,
                "its learner does not match its terms");
  const std::vector<double> values = saved.numbers(2 * design.features.size());
  std::vector<Scaling> scalings(design.features.size());
  for (std::size_t j = 0; j < scalings.size(); ++j)
    scalings[j] = {values[2 * j], values[2 * j + 1]};
  return {design.features, std::move(scalings)};
}

}  // namespace plateau
