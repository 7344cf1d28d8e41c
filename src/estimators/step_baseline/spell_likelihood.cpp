#include "estimators/step_baseline/spell_likelihood.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "numerics/chunked_sum.hpp"

namespace plateau {

SpellLikelihood::SpellLikelihood(const StepForm& form, const Paths& paths,
                                 std::span<const std::size_t> tie_parts, const DesignMatrix& design,
                                 const Steering& steering, Job& job)
    : BaselineLikelihood(steering),
      form_(form),
      paths_(&paths),
      tie_parts_(tie_parts),
      design_(&design),
      job_(&job),
      block_(paths),
      cumulative_(paths.step_count() + 1, 0.0),
      ties_(tie_parts.size()),
      ratio_(design.row_count()),
      row_hazard_(design.row_count()),
      hazard_(paths.count()),
      risk_(paths.count(), 0.0),
      mixed_(paths.count(), 0.0),
      scores_(design.predictors().size(), Buffer<double>(design.row_count(), 0.0)),
      targets_(paths.step_count() + 1, design.coefficient_count() + 1),
      solutions_(targets_),
      residuals_(design.row_count() > paths.count() ? targets_ : Matrix()) {}

bool SpellLikelihood::move_jumps(const JumpMove& move, Buffer<double>& jumps) {
  design_->kernels().scale_by_exp(move.jumps, move.log_steps, move.fraction, move.limit,
                                  jumps.size(), jumps.data());
  bool in_range = true;
  for (const Stratum& stratum : paths_->strata) {
    const double* first = &jumps[stratum.first_step];
    const double* end =
        std::partial_sum(first, first + stratum.risk.size(), &cumulative_[stratum.first_step]);
    in_range &= *first > 1 / kMaxMagnitude && end[-1] < kMaxMagnitude;
  }
  return in_range;
}

double SpellLikelihood::find_hazards(std::span<const double> coefficients) {
  constexpr double kLargestLogRatio = 250;
  const Paths& paths = *paths_;
  NewtonSystem unused;
  const double log_ratios =
      sum_in_blocks({0, ratio_.size()}, unused, *job_, [&](Range rows, NewtonSystem&) {
        BlockValues predictors;
        design_->evaluate(latency(), rows, coefficients, predictors.data());
        design_->kernels().scale_by_exp(kOnes.data(), predictors.data(), 1, kLargestLogRatio,
                                        rows.size(), &ratio_[rows.begin]);
        double sum = 0;
        for (std::size_t row = rows.begin; row < std::min(rows.end, paths.exits.end); ++row)
          sum += paths.event[row] * paths.weight[row] *
                 std::min(predictors[row - rows.begin], kLargestLogRatio);
        for (std::size_t row = rows.begin; row < rows.end; ++row)
          block_.row_slope[row] = ratio_[row] * paths.stretch[row];
        return sum;
      });
  std::ranges::fill(hazard_, 0.0);
  for (std::size_t row = 0; row < ratio_.size(); ++row) {
    double exposure = paths.stretch[row] * cumulative_[paths.step[row]];
    if (const uint32_t before = paths.earlier[row]; before != Paths::kNoRow) {
      exposure -= paths.stretch[before] * cumulative_[paths.step[before]];
      block_.row_slope[before] -= ratio_[row] * paths.stretch[before];
    }
    hazard_[paths.path[row]] += row_hazard_[row] = ratio_[row] * exposure;
  }
  return log_ratios;
}

double SpellLikelihood::add_paths(Range paths, double damping, std::span<const double> coefficients,
                                  NewtonSystem& system) {
  const StepKernels& kernels = PLATEAU_DISPATCH(choose_isa(job_->simd()), compiled_step_kernels)();
  const bool are_cured = paths.begin >= paths_->cured.begin;
  return sum_in_blocks(paths, system, *job_, [&](Range block, NewtonSystem& sum) {
    alignas(64) StepVariables variables;
    if (form_.has_cure()) design_->evaluate(0, block, coefficients, variables[kA].data());
    variables[kB].fill(0);
    std::copy_n(&hazard_[block.begin], block.size(), variables[kC].begin());
    alignas(64) StepDerivatives found;
    const double value = (are_cured ? kernels.cured : kernels.at_risk)(
        {form_, damping, block.size(), &paths_->event[block.begin], &paths_->weight[block.begin],
         &variables},
        found);
    if (form_.has_cure()) {
      design_->add_gradient(0, block, found.score[kA].data(), sum.gradient);
      design_->add_information(0, 0, block, found.information[pair_index(kA, kA)].data(),
                               sum.information);
      std::copy_n(found.score[kA].begin(), block.size(), &scores_[0][block.begin]);
    }
    for (std::size_t i = 0; i < block.size() && !are_cured; ++i) {
      risk_[block.begin + i] = -found.score[kC][i];
      mixed_[block.begin + i] = found.information[pair_index(kC, kA)][i];
      block_.path_information[block.begin + i] = found.information[pair_index(kC, kC)][i];
    }
    return value;
  });
}

double SpellLikelihood::add_jumps(std::span<const double> jumps) {
  const Paths& paths = *paths_;
  double value = 0;
  if (ties_.empty()) {
    value = design_->kernels().sum_of_logs(jumps.data(), paths.step_events.data(), jumps.size());
  } else {
    Buffer<double> ratios(cumulative_.size(), 0.0);
    for (std::size_t path = 0; path < paths.exits.end; ++path)
      ratios[paths.step[path]] += paths.event[path] * paths.weight[path] * ratio_[path];
    for (std::size_t k = 0; k < jumps.size(); ++k) {
      ties_[k] = efron_jump(paths.step_events[k], tie_parts_[k], jumps[k], ratios[k]);
      value += ties_[k].value;
    }
  }
  const std::span<double> score = targets_.column(targets_.columns() - 1);
  std::ranges::fill(score, 0.0);
  for (std::size_t row = 0; row < ratio_.size(); ++row)
    score[paths.step[row]] += block_.row_slope[row] * risk_[paths.path[row]];
  score.back() = 0;
  for (const Stratum& stratum : paths.strata) {
    double risk = 0;
    double later_score = 0;
    for (std::size_t k = stratum.first_step + stratum.risk.size(); k-- > stratum.first_step;) {
      risk += score[k];
      const double gain = ties_.empty() ? paths.step_events[k] / jumps[k] : ties_[k].by_jump;
      // The larger of the curvatures on the plain and the log scale keeps the step within a factor
      // e.
      block_.jump_information[k] =
          (ties_.empty() ? gain / jumps[k] : -ties_[k].jump_jump) * std::max(1.0, risk / gain);
      score[k] = gain - risk - later_score;
      later_score = gain - risk;
    }
  }
  return value;
}

void SpellLikelihood::add_rows(NewtonSystem& system) {
  const Paths& paths = *paths_;
  Buffer<double>& scores = scores_[latency()];
  sum_in_blocks({0, ratio_.size()}, system, *job_, [&](Range rows, NewtonSystem& sum) {
    BlockValues expected;
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      const double events = row < paths.exits.end ? paths.event[row] * paths.weight[row] : 0;
      const double spared = events > 0 && !ties_.empty()
                                ? events * ratio_[row] * ties_[paths.step[row]].by_ratios
                                : 0;
      expected[row - rows.begin] = risk_[paths.path[row]] * row_hazard_[row] - spared;
      scores[row] = events - expected[row - rows.begin];
    }
    design_->add_gradient(latency(), rows, &scores[rows.begin], sum.gradient);
    design_->add_information(latency(), latency(), rows, expected.data(), sum.information);
    return 0.0;
  });
}

double SpellLikelihood::evaluate(const FitPoint& trial, double damping, NewtonSystem& system) {
  system = NewtonSystem(trial.coefficients.size());
  double value = find_hazards(trial.coefficients);
  // Doubt about cure status makes an entry more concave, not less, so it is never damped.
  for (const auto& [paths, its_damping] :
       {std::pair(paths_->exits, damping), std::pair(paths_->entries, 0.0),
        std::pair(paths_->cured, 0.0)}) {
    value += add_paths(paths, its_damping, trial.coefficients, system);
  }
  value += add_jumps(trial.jumps);
  add_rows(system);
  return value;
}

/// Sets the information with L of a bundle of the incidence's columns.
void SpellLikelihood::couple_incidence(std::size_t first) {
  const BundledColumns values(design_->predictors()[0].columns, first);
  Buffer<Bundle> target(cumulative_.size());
  for (std::size_t row = 0; row < ratio_.size(); ++row) {
    const uint32_t path = paths_->path[row];
    target[paths_->step[row]] += values[path] * (block_.row_slope[row] * mixed_[path]);
  }
  target.back() = {};
  values.write(target, targets_, first);
}

/// The same for the latency's, with their derivatives of each H and each E.
void SpellLikelihood::couple_latency(std::size_t first, Matrix& by_path, Matrix& by_tie) {
  const Paths& paths = *paths_;
  const PredictorColumns& part = design_->predictors()[latency()];
  const BundledColumns values(part.columns, first);
  Buffer<Bundle> slopes(paths.count());
  Buffer<Bundle> target(cumulative_.size());
  for (std::size_t row = 0; row < ratio_.size(); ++row)
    slopes[paths.path[row]] += values[row] * row_hazard_[row];
  for (std::size_t row = 0; row < ratio_.size(); ++row) {
    const uint32_t path = paths.path[row];
    const Bundle own = values[row] * (risk_[path] * ratio_[row]);
    target[paths.step[row]] +=
        own * paths.stretch[row] +
        slopes[path] * (block_.row_slope[row] * block_.path_information[path]);
    if (const uint32_t before = paths.earlier[row]; before != Paths::kNoRow)
      target[paths.step[before]] += own * -paths.stretch[before];
  }
  Buffer<Bundle> tied(by_tie.rows());
  for (std::size_t path = 0; path < paths.exits.end && !tied.empty(); ++path)
    tied[paths.step[path]] +=
        values[path] * (paths.event[path] * paths.weight[path] * ratio_[path]);
  for (const Stratum& stratum : paths.strata) {
    for (std::size_t k = stratum.first_step;
         k < stratum.first_step + stratum.risk.size() && !tied.empty(); ++k) {
      target[k] += tied[k] * -ties_[k].jump_ratios;
      if (k > stratum.first_step) target[k - 1] += tied[k] * ties_[k].jump_ratios;
    }
  }
  target.back() = {};
  values.write(target, targets_, part.first_coefficient + first);
  values.write(slopes, by_path, first);
  values.write(tied, by_tie, first);
}

/// Completes the coefficients' information, and sets theirs with L.
void SpellLikelihood::couple(NewtonSystem& system) {
  const PredictorColumns& part = design_->predictors()[latency()];
  const std::size_t first = part.first_coefficient;
  Matrix by_path(paths_->count(), part.columns.size());
  Matrix by_tie(ties_.empty() ? 0 : cumulative_.size(), part.columns.size());
  job_->for_each_of(bundle_count(first) + bundle_count(part.columns.size()),
                    ratio_.size() * system.gradient.size() / 4, [&](std::size_t bundle) {
                      if (bundle < bundle_count(first)) {
                        couple_incidence(bundle * Bundle::kWidth);
                      } else {
                        couple_latency((bundle - bundle_count(first)) * Bundle::kWidth, by_path,
                                       by_tie);
                      }
                    });

  const BlockKernels& kernels = design_->kernels();
  const std::vector<const double*> slopes = columns_of(by_path);
  sum_in_blocks({0, form_.has_cure() && !slopes.empty() ? paths_->entries.end : 0}, system, *job_,
                [&](Range rows, NewtonSystem& sum) {
                  kernels.add_cross({slopes, rows}, &mixed_[rows.begin],
                                    design_->predictors()[0].block(rows),
                                    {&sum.information, first, 0});
                  kernels.add_cross({slopes, rows}, &block_.path_information[rows.begin],
                                    {slopes, rows}, {&sum.information, first, first});
                  return 0.0;
                });
  const std::vector<const double*> tied = columns_of(by_tie);
  sum_in_blocks({0, ties_.size()}, system, *job_, [&](Range steps, NewtonSystem& sum) {
    BlockValues weights;
    for (std::size_t k = steps.begin; k < steps.end; ++k)
      weights[k - steps.begin] = -ties_[k].ratios_ratios;
    kernels.add_cross({tied, steps}, weights.data(), {tied, steps},
                      {&sum.information, first, first});
    return 0.0;
  });
}

// For targets B and solutions X with residuals R, B'X + X'R errs only by the square of X's error.
std::optional<double> SpellLikelihood::eliminate(std::span<const double> /*jumps*/,
                                                 NewtonSystem& system) {
  if (!block_.factorise(cumulative_, hazard_)) return std::nullopt;
  couple(system);
  const std::size_t size = system.gradient.size();
  std::ranges::fill(solutions_.column(size), 0.0);  // the score shrinks, so the last is no guide
  std::atomic<bool> definite = true;
  const std::array columns{columns_of(targets_), columns_of(solutions_), columns_of(residuals_)};
  job_->for_each_of(bundle_count(size + 1), ratio_.size() * size / 4, [&](std::size_t bundle) {
    const std::size_t first = bundle * Bundle::kWidth;
    const BundledColumns targets(columns[0], first);
    Buffer<Bundle> solutions;
    if (block_.is_tridiagonal()) {
      solutions = targets.read(targets_.rows());
      block_.precondition(solutions, solutions);
    } else {
      solutions = BundledColumns(columns[1], first).read(targets_.rows());
      Buffer<Bundle> residuals(targets_.rows());
      if (!block_.solve(targets.read(targets_.rows()), solutions, residuals)) definite = false;
      targets.write(residuals, residuals_, first);
    }
    targets.write(solutions, solutions_, first);
  });
  if (!definite) {
    std::ranges::fill(solutions_.values(), 0.0);
    return std::nullopt;
  }
  NewtonSystem products(size + 1);
  sum_in_blocks({0, paths_->step_count()}, products, *job_, [&](Range steps, NewtonSystem& sum) {
    for (std::size_t left = 0; left < (block_.is_tridiagonal() ? 1 : 2); ++left)
      design_->kernels().add_cross({columns[left], steps}, kOnes.data(), {columns[left + 1], steps},
                                   {&sum.information, 0, 0});
    return 0.0;
  });
  const Matrix& taken = products.information;
  for (std::size_t j = 0; j < size; ++j) {
    add_scaled(system.information.column(j).subspan(j), -1, taken.column(j).subspan(j, size - j));
    system.gradient[j] -= taken(size, j);
  }
  return taken(size, size);
}

double SpellLikelihood::back_substitute(std::span<const double> jumps, FitPoint& step) {
  const std::span<double> change = solutions_.column(step.coefficients.size());
  for (std::size_t j = 0; j < step.coefficients.size(); ++j)
    add_scaled(change, -step.coefficients[j], solutions_.column(j));
  for (const Stratum& stratum : paths_->strata) {
    for (std::size_t k = stratum.first_step; k < stratum.first_step + stratum.risk.size(); ++k)
      step.jumps[k] = (change[k] - (k > stratum.first_step ? change[k - 1] : 0)) / jumps[k];
  }
  return std::max(design_->reach(0, paths_->count(), step.coefficients),
                  design_->reach(latency(), ratio_.size(), step.coefficients));
}

BaselineNoise SpellLikelihood::baseline_noise(std::span<const std::size_t> nodes) {
  BaselineNoise noise = block_.noise(nodes);
  noise.slopes = Matrix(design_->coefficient_count(), nodes.size());
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    for (std::size_t j = 0; j < noise.slopes.rows() && nodes[node] > nodes[node - 1]; ++j)
      noise.slopes(j, node) = -solutions_(nodes[node] - 1, j);
  }
  return noise;
}

}  // namespace plateau
