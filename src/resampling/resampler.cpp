#include "resampling/resampler.hpp"

#include <cmath>

#include "numerics/samplers.hpp"
#include "table/categories.hpp"

namespace plateau {
namespace {

constexpr uint32_t kNone = UINT32_MAX;
constexpr uint64_t kFoldStream = 0;  // replicates count from 1
constexpr std::size_t kRowsOfALargeFit = 50'000;

}  // namespace

Resampler::Resampler(const Cases& cases, const Table& table, OptionReader& options)
    : cases_(&cases), seed_(options.number(kSeed)), unit_of_case_(cases.size()) {
  const std::string_view stratify = options.text(kStratify);
  const Column* column = stratify.empty() ? nullptr : &table.at(stratify, "option stratify");
  const Categories strata = column != nullptr
                                ? number_categories(*column)
                                : Categories{Buffer<int32_t>(table.row_count(), 0), 1};
  strata_.resize(strata.count);

  const Buffer<uint32_t> case_of_row = cases.positions_by_row(table.row_count());
  std::vector<uint32_t> unit_of_code(
      cases.unit.empty() ? cases.size()
                         : static_cast<std::size_t>(std::ranges::max(cases.unit)) + 1,
      kNone);
  std::vector<int32_t> stratum_of_unit;
  for (std::size_t row = 0; row < case_of_row.size(); ++row) {
    const uint32_t i = case_of_row[row];
    if (i == Cases::kNotACase) continue;
    const int32_t stratum = strata.codes[row];
    if (stratum == kMissingCode)
      column->fail_at(row, "the stratum is missing. Fill it in, or leave out option stratify.");
    uint32_t& unit = unit_of_code[cases.unit.empty() ? i : static_cast<std::size_t>(cases.unit[i])];
    if (unit == kNone) {
      unit = static_cast<uint32_t>(stratum_of_unit.size());
      stratum_of_unit.push_back(stratum);
      strata_[static_cast<std::size_t>(stratum)].push_back(unit);
      unit_weights_.push_back(cases.weight[i]);
    } else if (stratum_of_unit[unit] != stratum) {
      column->fail_at(row,
                      "its cluster or subject also has a row in another stratum. Stratify by a "
                      "column that is constant within each.");
    }
    unit_of_case_[i] = unit;
  }
  weights_are_counts_ =
      cases.unit.empty() && std::ranges::max(cases.weight) > 1 && cases.total_weight() < 1e15 &&
      std::ranges::all_of(cases.weight, [](double w) { return w == std::floor(w); });
}

std::size_t Resampler::unit_count() const { return unit_weights_.size(); }

bool Resampler::rows_are_dependent() const {
  return unit_count() < cases_->size() ||
         (!weights_are_counts_ &&
          std::ranges::any_of(cases_->weight, [](double w) { return w != 1; }));
}

void Resampler::check_room_to_vary(std::size_t coefficients) const {
  // A stratum of n draws shows only (n - 1) / n of its variance.
  const auto strata = static_cast<double>(
      std::ranges::count_if(strata_, [](const Stratum& units) { return !units.empty(); }));
  if (strata > 1 && draw_count() < 5 * strata) {
    fail(Fault::option, "Option stratify makes ", strata, " strata of ", draw_count(),
         " patients or clusters, so replicates would vary too little. Use strata of at least 5 on "
         "average.");
  }
  if (draw_count() <= static_cast<double>(coefficients)) {
    fail(Fault::data, "The bootstrap has ", draw_count(),
         " patients or clusters to draw from, too few for ", coefficients,
         " coefficients. Use smaller clusters, or fewer terms.");
  }
}

Buffer<double> Resampler::replicate(uint64_t number) const {
  RandomStream random(seed_, number);
  Buffer<double> draws(unit_count(), 0.0);
  for (const Stratum& units : strata_) {
    if (!weights_are_counts_) {
      for (std::size_t k = 0; k < units.size(); ++k)
        draws[units[draw_index(random, units.size())]] += 1;
      continue;
    }
    double weight_left = 0;
    for (const uint32_t unit : units) weight_left += unit_weights_[unit];
    double draws_left = weight_left;
    for (const uint32_t unit : units) {
      draws_left -= draws[unit] =
          draw_binomial(random, draws_left, unit_weights_[unit] / weight_left);
      weight_left -= unit_weights_[unit];
    }
  }
  Buffer<double> weights(cases_->size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = draws[unit_of_case_[i]] * (weights_are_counts_ ? 1 : cases_->weight[i]);
  }
  return weights;
}

Buffer<uint32_t> Resampler::folds(std::size_t count) const {
  RandomStream random(seed_, kFoldStream);
  Buffer<double> keys(unit_count());  // in (0, 1), or in (1, 2) for a unit with an event
  for (double& key : keys) key = random.uniform();
  for (std::size_t i = 0; i < cases_->size(); ++i) {
    if (keys[unit_of_case_[i]] < 1) keys[unit_of_case_[i]] += cases_->event[i];
  }
  Buffer<uint32_t> fold_of_unit(unit_count());
  std::size_t dealt = 0;
  for (Stratum units : strata_) {
    std::ranges::stable_sort(units, {}, [&](uint32_t unit) { return keys[unit]; });
    for (const uint32_t unit : units) fold_of_unit[unit] = static_cast<uint32_t>(dealt++ % count);
  }
  Buffer<uint32_t> fold_of_case(cases_->size());
  std::ranges::transform(unit_of_case_, fold_of_case.begin(),
                         [&](uint32_t unit) { return fold_of_unit[unit]; });
  return fold_of_case;
}

void for_each_refit(std::size_t count, std::size_t rows, const char* stage, Job& job,
                    const std::function<void(std::size_t, Job&)>& task) {
  if (rows < kRowsOfALargeFit) {
    job.report(stage, 0, 1);
    job.for_each(count, [&](std::size_t k) {
      Job alone = job.one_thread();
      task(k, alone);
    });
    return;
  }
  for (std::size_t k = 0; k < count; ++k) {
    const Job::Part part(job, k, count);
    task(k, job);
  }
}

}  // namespace plateau
