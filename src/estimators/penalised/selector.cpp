#include "estimators/penalised/selector.hpp"

#include <cmath>
#include <numeric>

namespace plateau {
namespace {

/// Up to this many columns, a second climb for one that was missed costs more than carrying them
/// all.
constexpr std::size_t kFewColumns = 24;

/// A column joins the working set from this share of its threshold.
constexpr double kNearThreshold = 0.95;

}  // namespace

Selector::Selector(const Engine& engine, PenaltyShape shape, std::vector<Liability> liabilities,
                   Job& job)
    : engine_(&engine),
      shape_(shape),
      liabilities_(std::move(liabilities)),
      deviations_(liabilities_.size()) {
  const DesignMatrix& design = engine.design();
  for (std::size_t p = 0; p < design.predictors().size(); ++p) {
    const PredictorColumns& part = design.predictors()[p];
    const std::span<const double> weights = engine.unit_weights(p);

    job.for_each_of(part.columns.size(), part.columns.size() * weights.size(), [&](std::size_t k) {
      const std::size_t j = part.first_coefficient + k;
      deviations_[j] = weighted_deviation({part.columns[k], weights.size()}, weights);
      const double size = design.kernels().largest_magnitude(part.columns[k], weights.size());
      if (deviations_[j] > 1e-9 * size) return;
      deviations_[j] = 1;  // an intercept, or a column that is constant in this fold
      if (liabilities_[j].factor > 0) liabilities_[j].factor = kInfinity;
    });
  }
}

std::size_t Selector::count_selected(std::span<const double> coefficients) const {
  std::size_t count = 0;
  for (std::size_t j = 0; j < coefficients.size(); ++j)
    count += liabilities_[j].factor > 0 && coefficients[j] != 0 ? 1U : 0U;
  return count;
}

Shrinkage Selector::penalty(const Lambdas& lambdas) const {
  std::vector<Shrunk> all(liabilities_.size());
  for (std::size_t j = 0; j < all.size(); ++j) {
    const auto [part, factor] = liabilities_[j];
    all[j] = {deviations_[j], factor == 0 || std::isinf(factor) ? factor : factor * lambdas[part]};
  }
  return {shape_, std::move(all), engine_->patients()};
}

Selection Selector::with_scores(Peak peak) const {
  const DesignMatrix& design = engine_->design();
  std::vector<double> score(design.coefficient_count());
  for (std::size_t p = 0; p < peak.scores.size(); ++p) {
    for_each_block({0, design.row_count()}, [&](Range rows) {
      design.add_gradient(p, rows, &peak.scores[p][rows.begin], score);
    });
  }
  peak.scores = {};
  return {std::move(peak), std::move(score)};
}

Selection Selector::at(FitPoint point, Job& job) const {
  return with_scores(engine_->profile(std::move(point), Precision::close, job));
}

Selection Selector::blank(Job& job) const {
  Selection fitted =
      climb({{engine_->blank_start(), {}}}, {kInfinity, kInfinity}, Precision::close, job);
  return fitted.is_sound() ? fitted : at(engine_->blank_start(), job);
}

Lambdas Selector::entry_lambdas(const Selection& from) const {
  const Shrinkage unit = penalty({1, 1});
  Lambdas largest{};
  for (std::size_t j = 0; j < liabilities_.size(); ++j) {
    const auto [part, factor] = liabilities_[j];
    if (factor > 0)
      largest[part] = std::max(largest[part], std::abs(from.score[j]) / unit.threshold(j));
  }
  return largest;
}

// Of the columns that press to come in, only the strongest do at a time: most of the rest stop
// pressing once those are in.
std::vector<std::size_t> Selector::working_set(const Selection& from, const Shrinkage& penalty,
                                               std::span<const std::size_t> so_far) const {
  std::vector<std::size_t> chosen;
  std::vector<std::pair<double, std::size_t>> pressing;
  for (std::size_t j = 0; j < liabilities_.size(); ++j) {
    const double threshold = penalty.threshold(j);
    if (std::isinf(threshold)) continue;
    if (liabilities_.size() <= kFewColumns || threshold == 0 ||
        from.peak.point.coefficients[j] != 0 || std::ranges::binary_search(so_far, j)) {
      chosen.push_back(j);
    } else if (!from.score.empty() && std::abs(from.score[j]) > kNearThreshold * threshold) {
      pressing.emplace_back(-std::abs(from.score[j]) / threshold, j);
    }
  }
  std::ranges::sort(pressing);
  pressing.resize(std::min(pressing.size(), kFewColumns + chosen.size() / 2));
  for (const auto& [strength, j] : pressing) chosen.push_back(j);
  std::ranges::sort(chosen);
  if (chosen.size() > kMaxCoefficients) {
    fail(Fault::limit, "The penalty leaves more than the limit of ", kMaxCoefficients,
         " columns in the model. Raise options incidence_lambda and latency_lambda.");
  }
  return chosen;
}

Selection Selector::climb_on(std::span<const std::size_t> chosen, FitPoint start,
                             const Shrinkage& penalty, Precision precision, Job& job) const {
  const DesignMatrix& design = engine_->design();
  std::vector<PredictorColumns> predictors;
  FitPoint narrow{{}, std::move(start.jumps)};
  auto next = chosen.begin();
  for (const PredictorColumns& part : design.predictors()) {
    predictors.push_back({{}, part.offsets});
    for (; next != chosen.end() && *next < part.first_coefficient + part.columns.size(); ++next) {
      predictors.back().columns.push_back(part.columns[*next - part.first_coefficient]);
      narrow.coefficients.push_back(start.coefficients[*next]);
    }
  }
  Peak peak = engine_->climb(DesignMatrix(design, std::move(predictors)), std::move(narrow),
                             penalty.on(chosen), precision, job);
  std::ranges::fill(start.coefficients, 0.0);
  for (std::size_t k = 0; k < chosen.size(); ++k)
    start.coefficients[chosen[k]] = peak.point.coefficients[k];
  peak.point.coefficients = std::move(start.coefficients);
  return with_scores(std::move(peak));
}

Selection Selector::climb(Selection from, const Lambdas& lambdas, Precision precision,
                          Job& job) const {
  const Shrinkage shrinkage = penalty(lambdas);
  std::vector<std::size_t> chosen;
  for (int iterations = 0;;) {
    chosen = working_set(from, shrinkage, chosen);
    from = climb_on(chosen, std::move(from.peak.point), shrinkage, precision, job);
    iterations = from.peak.result.iterations += iterations;
    bool is_complete = true;
    for (std::size_t j = 0; j < from.score.size(); ++j)
      is_complete &= !(std::abs(from.score[j]) > shrinkage.threshold(j)) ||
                     std::ranges::binary_search(chosen, j);
    if (is_complete || std::isnan(from.peak.result.value)) return from;
  }
}

}  // namespace plateau
