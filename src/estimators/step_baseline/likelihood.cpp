#include "estimators/step_baseline/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace plateau {

StepLikelihood::StepLikelihood(StepData data, const Steering& steering, bool keep_scores, Job& job)
    : BaselineLikelihood(steering),
      data_(std::move(data)),
      job_(&job),
      kernels_(&PLATEAU_DISPATCH(choose_isa(job.simd()), compiled_step_kernels)()),
      baseline_(data_.step_count()),
      sums_(data_.chunks.size()),
      derivatives_{Buffer<double>(data_.step_count()), Buffer<double>(data_.step_count()), {}},
      elimination_(data_, derivatives_, job) {
  derivatives_.coupling.resize(data_.design->predictors().size());
  for (Buffer<double>& rows : derivatives_.coupling) rows.resize(data_.step_of_row.size());
  if (keep_scores)
    scores_.assign(derivatives_.coupling.size(), Buffer<double>(data_.event.size(), 0.0));
}

bool StepLikelihood::move_jumps(const JumpMove& move, Buffer<double>& jumps) {
  const BlockKernels& kernels = data_.design->kernels();
  const auto scale = [&](Range steps) {
    kernels.scale_by_exp(move.jumps + steps.begin, move.log_steps + steps.begin, move.fraction,
                         move.limit, steps.size(), &jumps[steps.begin]);
  };
  const bool normalises = data_.form.transformation == Transformation::promotion;
  if (normalises) scale({0, jumps.size()});
  const double total = normalises ? std::reduce(jumps.begin(), jumps.end()) : 1;
  job_->for_each_of(data_.step_chunks, data_.cells(), [&](std::size_t index) {
    const Range steps = data_.chunks[index].steps;
    const std::span<double> own(&jumps[steps.begin], steps.size());
    if (normalises) {
      for (double& jump : own) jump /= total;
    } else {
      scale(steps);
    }
    std::partial_sum(own.begin(), own.end(), &baseline_[steps.begin]);
    sums_[index].log_jumps =
        kernels.sum_of_logs(own.data(), &data_.risk->events[steps.begin], own.size());
    // Times in perfect order of a covariate drive the jumps apart without end.
    sums_[index].jumps_in_range =
        own[0] > 1 / kMaxMagnitude && baseline_[steps.end - 1] < kMaxMagnitude;
  });
  for (std::size_t index = 1; index < data_.step_chunks; ++index) {
    sums_[index].baseline_before =
        sums_[index - 1].baseline_before + baseline_[data_.chunks[index].steps.begin - 1];
  }
  return std::ranges::all_of(sums_, &ChunkSums::jumps_in_range);
}

void StepLikelihood::add_block(std::span<const double> coefficients, double damping, Range rows,
                               bool in_tail, ChunkSums& sums) {
  const DesignMatrix& design = *data_.design;
  const std::size_t predictors = in_tail ? 1 : design.predictors().size();
  const std::size_t first_variable = data_.form.has_cure() ? kA : kB;
  const std::size_t baseline = data_.form.baseline_variable();
  const uint32_t* steps = in_tail ? nullptr : &data_.step_of_row[rows.begin];

  alignas(64) StepVariables variables;
  for (std::size_t p = 0; p < predictors; ++p)
    design.evaluate(p, rows, coefficients, variables[first_variable + p].data());
  for (std::size_t i = 0; i < rows.size() && !in_tail; ++i)
    variables[baseline][i] = sums.baseline_before + baseline_[steps[i]];
  const StepRows block{.form = data_.form,
                       .damping = damping,
                       .count = rows.size(),
                       .event = &data_.event[rows.begin],
                       .weight = &design.weights()[rows.begin],
                       .variables = &variables};
  alignas(64) StepDerivatives found;
  sums.log_likelihood += (in_tail ? kernels_->cured : kernels_->at_risk)(block, found);

  for (std::size_t p = 0; p < predictors; ++p) {
    const std::size_t variable = first_variable + p;
    design.add_gradient(p, rows, found.score[variable].data(), sums.system.gradient);
    if (!scores_.empty())
      std::copy_n(found.score[variable].begin(), rows.size(), &scores_[p][rows.begin]);
    for (std::size_t q = 0; q <= p; ++q) {
      const BlockValues& weights = found.information[pair_index(variable, first_variable + q)];
      design.add_information(p, q, rows, weights.data(), sums.system.information);
    }
    if (in_tail) return;
    std::copy_n(found.information[pair_index(baseline, variable)].begin(), rows.size(),
                &derivatives_.coupling[p][rows.begin]);
  }
  const BlockValues& scores = found.score[baseline];
  const BlockValues& curvatures = found.information[pair_index(baseline, baseline)];
  for (std::size_t i = 0; i < rows.size(); ++i) {
    derivatives_.risk[steps[i]] -= scores[i];
    derivatives_.curvature[steps[i]] += curvatures[i];
  }
}

// Lagrange's multiplier acts as one more risk at the last step, and an immense curvature there
// keeps L from moving.
void StepLikelihood::hold_total_at_one(std::span<const double> jumps) {
  double multiplier = 0;
  double baseline = 0;
  for (std::size_t k = 0; k < jumps.size(); ++k) {
    baseline += jumps[k];
    multiplier += data_.risk->events[k] - baseline * derivatives_.risk[k];
  }
  derivatives_.risk.back() += multiplier;
  derivatives_.curvature.back() = kMaxMagnitude;
}

double StepLikelihood::evaluate(const FitPoint& trial, double damping, NewtonSystem& system) {
  job_->for_each_of(sums_.size(), data_.cells(), [&](std::size_t index) {
    const StepChunk& chunk = data_.chunks[index];
    std::fill_n(&derivatives_.risk[chunk.steps.begin], chunk.steps.size(), 0.0);
    std::fill_n(&derivatives_.curvature[chunk.steps.begin], chunk.steps.size(), 0.0);
    ChunkSums own{NewtonSystem(trial.coefficients.size()), 0, sums_[index].log_jumps,
                  sums_[index].baseline_before};
    for_each_block(chunk.rows, [&](Range rows) {
      add_block(trial.coefficients, damping, rows, chunk.steps.size() == 0, own);
    });
    sums_[index] = std::move(own);
  });
  if (data_.form.transformation == Transformation::promotion) hold_total_at_one(trial.jumps);

  system = NewtonSystem(trial.coefficients.size());
  double value = 0;
  for (const ChunkSums& sums : sums_) {
    value += sums.log_likelihood + sums.log_jumps;
    system.add(sums.system);
  }
  return value;
}

std::optional<double> StepLikelihood::eliminate(std::span<const double> jumps,
                                                NewtonSystem& system) {
  const std::optional<double> decrement = elimination_.factorise(jumps);
  if (decrement) elimination_.reduce(system);
  return decrement;
}

}  // namespace plateau
