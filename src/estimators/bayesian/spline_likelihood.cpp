#include "estimators/bayesian/spline_likelihood.hpp"

namespace plateau {
namespace {

constexpr Range kAllNodes{0, kHazardNodes};
static_assert(kHazardNodes <= kBlockRows);

constexpr double kImaginedPatients = 100;

}  // namespace

SplineLikelihood::SplineLikelihood(const PlainRows& plain, const SplineTimes& times, Job& job)
    : plain_(&plain),
      last_knot_(times.last_knot),
      isa_(choose_isa(job.simd())),
      first_spline_(plain.outline.encoding.first_coefficient(plain.outline.latency_design() + 1)),
      end_(times.ending / last_knot_),
      basis_(kHazardNodes, plain.design.coefficient_count() - first_spline_),
      basis_columns_(columns_of(basis_)),
      event_sums_(basis_.columns()) {
  for (std::size_t node = 0; node < kHazardNodes; ++node) {
    const LocalBasis local(hazard_node(node), spline_count());
    time_slopes_[node] = time_slope(hazard_node(node));
    for (std::size_t k = 0; k < local.values.size(); ++k)
      basis_(node, local.first + k) = local.values[k];
  }
  places_.reserve(plain.event.size());
  for (std::size_t i = 0; i < plain.event.size(); ++i) {
    const double time = plain.sorted.values[i] / last_knot_;
    places_.emplace_back(time);
    LocalBasis(std::cbrt(time), spline_count())
        .add_to(event_sums_, plain.event[i] * plain.design.weights()[i]);
  }
}

Taylor<double> SplineLikelihood::ending(const HazardGrid& grid) const {
  if (!plain_->outline.has_cure()) return {0, 0, 0};
  const double odds = 1 / std::expm1(grid.cumulative(end_));
  return {-kImaginedPatients * std::log1p(odds), kImaginedPatients * odds,
          -kImaginedPatients * odds * (1 + odds)};
}

HazardGrid SplineLikelihood::grid_at(std::span<const double> coefficients) const {
  const BlockKernels& kernels = plain_->design.kernels();
  BlockValues logs{};
  kernels.add_combination({basis_columns_, kAllNodes}, &coefficients[first_spline_], logs.data());
  HazardGrid grid;
  kernels.scale_by_exp(time_slopes_.data(), logs.data(), 1, 250, kHazardNodes, grid.hazards.data());
  grid.integrate();
  return grid;
}

double SplineLikelihood::evaluate_block(std::span<const double> coefficients,
                                        const HazardGrid& grid, const RowEffects& effects,
                                        Range rows, HazardBlock& block) const {
  const std::size_t latency = plain_->outline.latency_design();
  for (std::size_t p = 0; p <= latency; ++p) {
    BlockValues& predictors = block.variables[kB - latency + p];
    plain_->design.evaluate(p, rows, coefficients, predictors.data());
    effects.shift(p, rows, predictors);
  }
  for (std::size_t i = 0; i < rows.size(); ++i)
    block.variables[kC][i] = std::max(0.0, grid.cumulative(places_[rows.begin + i]));
  return block.evaluate(rows);
}

template <class Visit>
double SplineLikelihood::sum_rows(std::span<const double> coefficients, const HazardGrid& grid,
                                  const RowEffects& effects, Range all, std::span<double> gradient,
                                  Matrix* information, Visit also) const {
  const std::size_t latency = plain_->outline.latency_design();
  HazardBlock block(*plain_, isa_);
  NodeSlopes nodes;
  const Taylor<double> once = all.begin == 0 ? ending(grid) : Taylor<double>{0, 0, 0};
  nodes.add(end_, once.slope);
  double value = once.value;
  for_each_block(all, [&](Range rows) {
    value += evaluate_block(coefficients, grid, effects, rows, block);
    const StepVariables& score = block.derivatives.score;
    for (std::size_t p = 0; p <= latency; ++p) {
      plain_->design.add_gradient(p, rows, score[kB - latency + p].data(), gradient);
      effects.collect(p, rows, score[kB - latency + p]);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) nodes.add(places_[rows.begin + i], score[kC][i]);
    also(rows, block);
  });
  std::array<double, kHazardNodes> by_node = nodes.by_log_hazard(grid);
  const Block splines{basis_columns_, kAllNodes};
  plain_->design.kernels().add_dots(splines, by_node.data(), &gradient[first_spline_]);
  if (information == nullptr) return value;
  for (double& slope : by_node) slope = -slope;
  plain_->design.kernels().add_cross(splines, by_node.data(), splines,
                                     {information, first_spline_, first_spline_});
  return value;
}

double SplineLikelihood::add_event_terms(std::span<const double> coefficients,
                                         std::span<double> gradient) const {
  add_scaled(gradient.subspan(first_spline_), 1, event_sums_);
  return dot(event_sums_, coefficients.subspan(first_spline_)) -
         plain_->sample.event_weight * std::log(last_knot_);
}

double SplineLikelihood::evaluate(std::span<const double> coefficients, const RowEffects& effects,
                                  std::span<double> gradient) const {
  return add_event_terms(coefficients, gradient) +
         sum_rows(coefficients, grid_at(coefficients), effects, {0, places_.size()}, gradient,
                  nullptr, [](Range, const HazardBlock&) {});
}

void SplineLikelihood::add_row_information(Range rows, const HazardBlock& block,
                                           const Matrix& baseline_slopes,
                                           Matrix& information) const {
  const DesignMatrix& design = plain_->design;
  const std::size_t latency = plain_->outline.latency_design();
  const auto bends = [&](std::size_t later, std::size_t earlier) {
    return block.derivatives.information[pair_index(kB - latency + later, kB - latency + earlier)]
        .data();
  };
  const std::vector<const double*> columns = columns_of(baseline_slopes);
  const Block splines{columns, {0, rows.size()}};
  for (std::size_t p = 0; p <= latency; ++p) {
    for (std::size_t q = 0; q <= p; ++q)
      design.add_information(p, q, rows, bends(p, q), information);
    const PredictorColumns& own = design.predictors()[p];
    design.kernels().add_cross(splines, bends(latency + 1, p), own.block(rows),
                               {&information, first_spline_, own.first_coefficient});
  }
  design.kernels().add_cross(splines, bends(latency + 1, latency + 1), splines,
                             {&information, first_spline_, first_spline_});
}

double SplineLikelihood::evaluate(std::span<const double> coefficients, NewtonSystem& system,
                                  Job& job) const {
  const HazardGrid grid = grid_at(coefficients);
  // The derivative of H0 in a coefficient is the integral of the hazard times its basis function.
  std::vector<HazardGrid> slopes(spline_count());
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    std::ranges::transform(grid.hazards, basis_.column(k), slopes[k].hazards.begin(),
                           std::multiplies());
    slopes[k].integrate();
  }
  const std::size_t grain = chunk_rows(places_.size(), coefficients.size());
  std::vector<std::pair<double, NewtonSystem>> parts((places_.size() + grain - 1) / grain);
  job.for_ranges(places_.size(), grain, [&](Range chunk) {
    NewtonSystem sum(coefficients.size());
    Matrix by_row(kBlockRows + 8, slopes.size());  // so that its columns share no cache set
    const double value = sum_rows(coefficients, grid, {}, chunk, sum.gradient, &sum.information,
                                  [&](Range rows, const HazardBlock& block) {
                                    for (std::size_t k = 0; k < slopes.size(); ++k) {
                                      for (std::size_t i = 0; i < rows.size(); ++i)
                                        by_row(i, k) =
                                            slopes[k].cumulative(places_[rows.begin + i]);
                                    }
                                    add_row_information(rows, block, by_row, sum.information);
                                  });
    parts[chunk.begin / grain] = {value, std::move(sum)};
  });
  double total = add_event_terms(coefficients, system.gradient);
  for (const auto& [value, sum] : parts) {
    total += value;
    system.add(sum);
  }
  const double bend = ending(grid).bend;
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    for (std::size_t j = 0; j <= k; ++j)
      system.information(first_spline_ + k, first_spline_ + j) -=
          bend * slopes[k].cumulative(end_) * slopes[j].cumulative(end_);
  }
  system.information.mirror_lower();
  return total;
}

void SplineLikelihood::row_values(std::span<const double> coefficients, const RowEffects& effects,
                                  std::span<double> values) const {
  const HazardGrid grid = grid_at(coefficients);
  const std::span<const double> splines = coefficients.subspan(first_spline_);
  const double log_unit = std::log(last_knot_);
  HazardBlock block(*plain_, isa_);
  for_each_block({0, places_.size()}, [&](Range rows) {
    evaluate_block(coefficients, grid, effects, rows, block);
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      values[i] = block.values[i - rows.begin];
      if (plain_->event[i] != 0)
        values[i] += LocalBasis(std::cbrt(plain_->sorted.values[i] / last_knot_), spline_count())
                         .combine(splines) -
                     log_unit;
    }
  });
}

}  // namespace plateau
