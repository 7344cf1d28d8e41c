#include "estimators/bayesian/region_table.hpp"

#include "model/ensemble.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kShiftSteps = 24;

/// On the scale of the link, the mean cure is nearly straight in the shift. So a few values of it
/// serve all the regions.
void set_cure_rates(const Posterior& posterior, std::span<const double> draw,
                    std::span<double> rates, Isa isa) {
  const Link link = posterior.ground().outline->link;
  const std::span<const double> shifts = posterior.effects_at(draw).values.first(rates.size());
  const auto [least, most] = std::ranges::minmax(shifts);
  const double step = std::max(most - least, 1e-9) / kShiftSteps;
  std::array<double, kShiftSteps + 1> predictors{};
  for (std::size_t k = 0; k <= kShiftSteps; ++k)
    predictors[k] = predictor_for_cure(
        link, std::clamp(mean_cure(posterior.ground(), draw, {}, least + step * as_number(k), isa),
                         1e-300, 1 - 1e-15));
  for (std::size_t r = 0; r < rates.size(); ++r) {
    const double position = (shifts[r] - least) / step;
    const std::size_t k = std::min(kShiftSteps - 1, static_cast<std::size_t>(position));
    rates[r] = cure_probability(
        link, std::lerp(predictors[k], predictors[k + 1], position - as_number(k)));
  }
}

}  // namespace

Table region_table(const Posterior& posterior, std::span<const std::string> names,
                   const Draws& draws, std::span<const Mixing> mixing, Job& job) {
  const Groundwork& ground = posterior.ground();
  const std::size_t size = names.size();
  const std::vector<std::size_t> chosen = evenly_spaced(draws.columns(), kMaxEnsemble);
  Draws rates(size, chosen.size());
  job.for_each(chosen.size(), [&](std::size_t k) {
    set_cure_rates(posterior, draws.column(chosen[k]), rates.column(k), choose_isa(job.simd()));
  });
  std::vector<std::array<Credible, 3>> found(size);
  job.for_each(size, [&](std::size_t r) {
    const double level = ground.outline->level();
    const std::size_t first = draws.rows() - 2 * size;
    found[r] = {Credible(row_of(draws, first + r), level),
                Credible(row_of(draws, first + size + r), level),
                Credible(row_of(rates, r), level)};
  });
  std::vector<double> rows(size);
  std::vector<double> events(size);
  for (std::size_t i = 0; const uint32_t r : posterior.effects_at(draws.column(0)).region) {
    rows[r] += 1;
    events[r] += ground.event[i++];
  }
  RowWriter table({words("region"), "n", "events", "incidence_effect", "incidence_se",
                   "incidence_lower", "incidence_upper", "latency_effect", "latency_se",
                   "latency_lower", "latency_upper", "cure", "lower", "upper", "r_hat"});
  for (std::size_t r = 0; r < size; ++r) {
    const auto& [incidence, latency, cure] = found[r];
    table.add({names[r], rows[r], events[r], incidence.mean, incidence.deviation, incidence.lower,
               incidence.upper, latency.mean, latency.deviation, latency.lower, latency.upper,
               cure.mean, cure.lower, cure.upper,
               std::fmax(mixing[r].r_hat, mixing[size + r].r_hat)});
  }
  return table.finish();
}

}  // namespace plateau
