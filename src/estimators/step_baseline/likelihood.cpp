#include "estimators/step_baseline/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace plateau {

StepLikelihood::StepLikelihood(const StepData& data, const Metric& metric, Job& job)
    : data_(&data),
      metric_(&metric),
      job_(&job),
      kernels_(&PLATEAU_DISPATCH(choose_isa(job.simd()), compiled_step_kernels)()),
      baseline_(data.step_count()),
      sums_(data.chunks.size()),
      derivatives_{Buffer<double>(data.step_count()), Buffer<double>(data.step_count()), {}},
      elimination_(data, derivatives_, job) {
  derivatives_.coupling.resize(data.design->predictors().size());
  for (Buffer<double>& rows : derivatives_.coupling) rows.resize(data.step_of_row.size());
  trial_.jumps.resize(data.step_count());
}

void StepLikelihood::start_from(StepParameters start) {
  current_ = std::move(start);
  damping_ = 0;
  step_.coefficients.assign(current_.coefficients.size(), 0.0);
  step_.jumps.assign(current_.jumps.size(), 0.0);
}

void StepLikelihood::move_trial(double fraction) {
  trial_.coefficients = current_.coefficients;
  add_scaled(trial_.coefficients, fraction, step_.coefficients);

  // Unclipped, the last few jumps overshoot and double the number of passes. They must still be
  // able to keep pace with the predictors.
  const double limit = std::max(1.0, fraction * reach_);
  const BlockKernels& kernels = data_->design->kernels();
  job_->for_each(data_->step_chunks, [&](std::size_t index) {
    const auto [first, last] = data_->chunks[index].steps;
    double* jumps = &trial_.jumps[first];
    kernels.scale_by_exp(&current_.jumps[first], &step_.jumps[first], fraction, limit, last - first,
                         jumps);
    std::partial_sum(jumps, jumps + (last - first), &baseline_[first]);
    sums_[index].log_jumps = kernels.sum_of_logs(jumps, &data_->risk->events[first], last - first);
    // Times in perfect order of a covariate drive the jumps apart without end.
    sums_[index].jumps_in_range =
        jumps[0] > 1 / kMaxMagnitude && baseline_[last - 1] < kMaxMagnitude;
  });
  for (std::size_t index = 1; index < data_->step_chunks; ++index) {
    sums_[index].baseline_before =
        sums_[index - 1].baseline_before + baseline_[data_->chunks[index].steps.begin - 1];
  }
}

void StepLikelihood::add_block(Range rows, bool in_tail, ChunkSums& sums) {
  const DesignMatrix& design = *data_->design;
  const std::size_t predictors = in_tail ? 1 : design.predictors().size();
  const std::size_t first_variable = data_->has_cure() ? kA : kB;
  const uint32_t* steps = in_tail ? nullptr : &data_->step_of_row[rows.begin];

  alignas(64) std::array<BlockValues, kStepVariables> variables;
  for (std::size_t p = 0; p < predictors; ++p) {
    design.evaluate(p, rows, trial_.coefficients, variables[first_variable + p].data());
  }
  for (std::size_t i = 0; i < rows.size() && !in_tail; ++i) {
    variables[kL][i] = sums.baseline_before + baseline_[steps[i]];
  }
  const StepRows block{
      .structure = data_->structure,
      .link = data_->link,
      .damping = damping_,
      .count = rows.size(),
      .event = &data_->event[rows.begin],
      .weight = &design.weights()[rows.begin],
      .variables = {variables[first_variable].data(), variables[kB].data(), variables[kL].data()}};
  alignas(64) StepDerivatives found;
  sums.log_likelihood += (in_tail ? kernels_->cured : kernels_->at_risk)(block, found);

  for (std::size_t p = 0; p < predictors; ++p) {
    const std::size_t variable = first_variable + p;
    design.add_gradient(p, rows, found.score[variable].data(), sums.system.gradient);
    for (std::size_t q = 0; q <= p; ++q) {
      const BlockValues& weights = found.information[pair_index(variable, first_variable + q)];
      design.add_information(p, q, rows, weights.data(), sums.system.information);
    }
    if (in_tail) return;
    std::copy_n(found.information[pair_index(kL, variable)].begin(), rows.size(),
                &derivatives_.coupling[p][rows.begin]);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    derivatives_.risk[steps[i]] -= found.score[kL][i];
    derivatives_.curvature[steps[i]] += found.information[pair_index(kL, kL)][i];
  }
}

void StepLikelihood::sum_chunk(const StepChunk& chunk, ChunkSums& sums) {
  const bool in_tail = chunk.steps.size() == 0;
  std::fill_n(&derivatives_.risk[chunk.steps.begin], chunk.steps.size(), 0.0);
  std::fill_n(&derivatives_.curvature[chunk.steps.begin], chunk.steps.size(), 0.0);
  ChunkSums own{NewtonSystem(trial_.coefficients.size()), 0, sums.log_jumps, sums.baseline_before};
  for_each_block(chunk.rows, [&](Range rows) { add_block(rows, in_tail, own); });
  sums = std::move(own);
}

double StepLikelihood::try_step(double fraction) {
  move_trial(fraction);
  const bool in_range = std::ranges::all_of(sums_, &ChunkSums::jumps_in_range);
  return in_range ? evaluate_trial() : kMissing;
}

double StepLikelihood::evaluate_trial() {
  job_->for_each(sums_.size(),
                 [&](std::size_t index) { sum_chunk(data_->chunks[index], sums_[index]); });

  system_ = NewtonSystem(trial_.coefficients.size());
  double value = 0;
  for (const ChunkSums& sums : sums_) {
    value += sums.log_likelihood + sums.log_jumps;
    system_.add(sums.system);
  }
  return std::isfinite(value) && system_.is_finite() ? value : kMissing;
}

// Where the likelihood is not concave, lean towards the information that EM uses, only as far as
// is needed. The fit then climbs the same hill that EM would, in far fewer steps.
NewtonStep StepLikelihood::accept_and_plan() {
  constexpr double kDampingFactor = 4;
  constexpr double kLeastDamping = 1.0 / 64;
  std::optional<double> baseline_decrement;
  Direction direction;
  while (true) {
    baseline_decrement = elimination_.factorise(trial_.jumps);
    if (baseline_decrement) {
      elimination_.reduce(system_);
      direction = metric_->newton_direction(system_.information, system_.gradient);
    }
    if ((baseline_decrement && direction.concave) || damping_ == 1) break;
    damping_ = std::clamp(kDampingFactor * damping_, kLeastDamping, 1.0);
    evaluate_trial();
  }
  const bool exact = damping_ == 0;
  damping_ = damping_ > kLeastDamping ? damping_ / kDampingFactor : 0;
  std::swap(current_, trial_);
  if (!baseline_decrement)
    fail(Fault::fit,
         "The baseline hazard left the range of the numbers that can be computed. Simplify the "
         "model.");
  step_.coefficients = std::move(direction.step);
  reach_ = elimination_.back_substitute(step_.coefficients, current_.jumps, step_.jumps);
  return {
      .decrement = *baseline_decrement + direction.decrement, .reach = reach_, .concave = exact};
}

void StepLikelihood::finish() {
  move_trial(1);
  std::swap(current_, trial_);
}

}  // namespace plateau
