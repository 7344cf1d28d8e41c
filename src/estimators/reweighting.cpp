#include "estimators/reweighting.hpp"

#include "table/categories.hpp"

namespace plateau {

Cases cases_of(const Sample& sample) {
  Cases cases{.rows = sample.rows};
  const Column* unit =
      sample.outcomes.cluster != nullptr ? sample.outcomes.cluster : sample.outcomes.id;
  const Categories units = unit != nullptr ? number_categories(*unit) : Categories{};
  for (const uint32_t row : sample.rows) {
    cases.event.push_back(sample.outcomes.event[row]);
    cases.weight.push_back(sample.outcomes.weight_of(row));
    if (unit != nullptr) cases.unit.push_back(units.codes[row]);
  }
  return cases;
}

Refit refit_of(const Engine& engine, std::span<const double> weights, Screening screening) {
  const Model& outline = engine.outline();
  return {weights, &outline.encoding, outline.life_table,
          outline.latency ? outline.latency->breaks() : std::span<const double>(), screening};
}

}  // namespace plateau
