#include "estimators/parametric/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "numerics/chunked_sum.hpp"

namespace plateau {

namespace {

bool has_many_events(const ParametricOutcomes& outcomes, Knots knots) {
  constexpr std::size_t kTimesPerKnot = 12;
  std::set<double> distinct;
  for (std::size_t i = 0; i < outcomes.time.size(); ++i) {
    if (outcomes.event[i] != 0) distinct.insert(outcomes.time[i]);
    if (distinct.size() > kTimesPerKnot * knots.size()) return true;
  }
  return false;
}

}  // namespace

ParametricLikelihood::ParametricLikelihood(const ParametricForm& form, const DesignMatrix& design,
                                           const ParametricOutcomes& outcomes, Job& job)
    : form_(form), design_(&design), outcomes_(&outcomes), job_(&job) {
  // One shared spline is held up by the events' times, unless they are few. With covariates, each
  // row has its own.
  const auto terms = std::span(design.predictors()).subspan(form.has_cure() ? 2 : 1);
  shares_spline_ = std::ranges::all_of(
      terms, [](const PredictorColumns& term) { return term.columns.size() <= 1; });
  const Knots knots = form.distribution->knots();
  if (!form.distribution->is_spline() || (shares_spline_ && has_many_events(outcomes, knots)))
    return;
  for (std::size_t k = 1; k < knots.size(); ++k) {
    for (const double share : {0.0, 1.0 / 3, 2.0 / 3})
      guard_times_.push_back(std::exp(std::lerp(knots[k - 1], knots[k], share)));
  }
  if (form.distribution->info().knots == KnotRule::spline)
    guard_times_.push_back(std::exp(knots.back()));
}

void ParametricLikelihood::set_predictors(std::span<const double> coefficients, Range rows,
                                          RowWorkspace& space) const {
  for (std::size_t p = 0; p < design_->predictors().size(); ++p) {
    design_->evaluate(p, rows, coefficients, space.predictors[space.first_variable + p].data());
  }
}

double ParametricLikelihood::evaluate_rows(Range rows, double barrier, RowWorkspace& space) const {
  const auto from = [&](const Buffer<double>& values) {
    return values.empty() ? nullptr : &values[rows.begin];
  };
  const ParametricRows block{
      .count = rows.size(),
      .time = from(outcomes_->time),
      .event = from(outcomes_->event),
      .weight = &design_->weights()[rows.begin],
      .upper = from(outcomes_->upper),
      .entry = from(outcomes_->entry),
      .expected = from(outcomes_->expected),
      .predictors = space.predictors.data(),
      .barrier = barrier,
      .guard_times = guard_times_,
      // One row finds the walls of a spline that all share.
      .guarded_rows = shares_spline_ && barrier == kWallBarrier ? 1 : rows.size()};
  return PLATEAU_DISPATCH(choose_isa(job_->simd()), compiled_parametric_rows)(
      form_, block, {space.score, space.information, &space.values});
}

double ParametricLikelihood::evaluate(std::span<const double> coefficients, double barrier,
                                      NewtonSystem& system) const {
  system = NewtonSystem(coefficients.size());
  const double total =
      sum_in_chunks({0, design_->row_count()}, system, *job_, [&](Range chunk, NewtonSystem& sum) {
        RowWorkspace space(form_);
        double value = 0;
        for_each_block(chunk, [&](Range rows) {
          if (!std::isfinite(value)) return;
          set_predictors(coefficients, rows, space);
          value += evaluate_rows(rows, barrier, space);
          for (std::size_t p = 0; p < design_->predictors().size(); ++p) {
            const std::size_t variable = space.first_variable + p;
            design_->add_gradient(p, rows, space.score[variable].data(), sum.gradient);
            for (std::size_t q = 0; q <= p; ++q) {
              const BlockValues& weights =
                  space.information[pair_index(variable, space.first_variable + q)];
              design_->add_information(p, q, rows, weights.data(), sum.information);
            }
          }
        });
        return value;
      });
  system.information.mirror_lower();
  return std::isfinite(total) && system.is_finite() ? total : kMissing;
}

std::vector<double> ParametricLikelihood::higher(std::vector<double> one,
                                                 std::vector<double> other) const {
  const double least_barrier = form_.has_bounds() ? kWallBarrier : 0;
  NewtonSystem unused;
  const double value = evaluate(one, least_barrier, unused);
  return std::isnan(value) || evaluate(other, least_barrier, unused) > value ? std::move(other)
                                                                             : std::move(one);
}

std::vector<Buffer<double>> ParametricLikelihood::row_scores(
    std::span<const double> coefficients) const {
  std::vector<Buffer<double>> scores(design_->predictors().size(),
                                     Buffer<double>(design_->row_count()));
  RowWorkspace space(form_);
  for_each_block({0, design_->row_count()}, [&](Range rows) {
    set_predictors(coefficients, rows, space);
    evaluate_rows(rows, 0, space);
    for (std::size_t p = 0; p < scores.size(); ++p)
      std::copy_n(space.score[space.first_variable + p].begin(), rows.size(),
                  &scores[p][rows.begin]);
  });
  return scores;
}

Matrix ParametricLikelihood::cluster_score_products(std::span<const double> coefficients,
                                                    std::span<const uint32_t> cluster,
                                                    std::size_t cluster_count) const {
  Matrix scores(cluster_count, coefficients.size());
  const std::vector<Buffer<double>> by_row = row_scores(coefficients);
  std::size_t j = 0;
  for (std::size_t p = 0; p < by_row.size(); ++p) {
    for (const double* column : design_->predictors()[p].columns) {
      for (std::size_t i = 0; i < cluster.size(); ++i)
        scores(cluster[i], j) += by_row[p][i] * column[i];
      ++j;
    }
  }
  const std::vector<const double*> columns = columns_of(scores);
  Matrix products(columns.size(), columns.size());
  for_each_block({0, cluster_count}, [&](Range rows) {
    design_->kernels().add_cross({columns, rows}, kOnes.data(), {columns, rows}, {&products, 0, 0});
  });
  products.mirror_lower();
  return products;
}

}  // namespace plateau
