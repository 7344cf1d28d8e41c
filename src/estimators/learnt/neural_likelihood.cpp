#include "estimators/learnt/neural_likelihood.hpp"

namespace plateau {

NeuralLikelihood::NeuralLikelihood(const Lesson& lesson, const EventClock& clock,
                                   std::span<const double> time, std::span<const double> event,
                                   bool has_cure)
    : lesson_(&lesson),
      has_cure_(has_cure),
      event_(event.begin(), event.end()),
      overlaps_(time.size(), count_time_bins(has_cure)) {
  for (std::size_t i = 0; i < time.size(); ++i) {
    const std::ptrdiff_t before =
        std::ranges::lower_bound(clock.times, time[i]) - clock.times.begin();
    const double from = event[i] != 0 ? clock.after_steps(before) : clock.at(time[i]);
    const double to = event[i] != 0 ? clock.after_steps(before + 1) : kInfinity;
    for (std::size_t bin = 0; bin < overlaps_.columns(); ++bin)
      overlaps_(i, bin) = overlap(bin, from, to);
  }
}

// With P the chance of the row's span of time, an event has the likelihood p P, and a censoring
// 1 - p + p P. If w is the chance of being uncured given that, the slopes are w - p in the log
// odds, and w (the bin's share of P, less its share of everything) in each bin's output.
double NeuralLikelihood::add_block(Range rows, const Matrix& outputs,
                                   std::span<const double> weights, Matrix& by_output) const {
  const BlockKernels& kernels = block_kernels(choose_isa(lesson_->simd));
  const std::size_t count = rows.size();
  for (std::size_t k = 0; k < outputs.columns(); ++k)
    kernels.scale_by_exp(kOnes.data(), outputs.column(k).data(), 1, 100, count,
                         by_output.column(k).data());
  BlockValues all{};
  BlockValues own{};
  for (std::size_t bin = 0; bin < overlaps_.columns(); ++bin) {
    const double* mass = by_output.column(bin + 1).data();
    const double* share = &overlaps_.column(bin)[rows.begin];
    for (std::size_t i = 0; i < count; ++i) {
      all[i] += mass[i];
      own[i] += mass[i] * share[i];
    }
  }
  BlockValues likelihoods;
  for (std::size_t i = 0; i < count; ++i) {
    const double cured = has_cure_ ? 1 / (1 + by_output(i, 0)) : 0;
    const double uncured = has_cure_ ? by_output(i, 0) * cured : 1;
    const double if_uncured = uncured / all[i];
    likelihoods[i] = if_uncured * own[i] + (1 - event_[rows.begin + i]) * cured;
    const double weight = weights[rows.begin + i];
    const double by_share = weight * if_uncured / likelihoods[i];
    by_output(i, 0) = has_cure_ ? by_share * own[i] - weight * uncured : 0;
    all[i] = by_share * own[i] / all[i];
    own[i] = by_share;
  }
  for (std::size_t bin = 0; bin < overlaps_.columns(); ++bin) {
    double* mass = by_output.column(bin + 1).data();
    const double* share = &overlaps_.column(bin)[rows.begin];
    for (std::size_t i = 0; i < count; ++i) mass[i] *= own[i] * share[i] - all[i];
  }
  return kernels.sum_of_logs(likelihoods.data(), &weights[rows.begin], count);
}

// The squared maximum mean discrepancy between the block's events and its censorings, under a
// kernel of the units' first two moments, for each patient. Adds the slopes of its negative.
double NeuralLikelihood::discrepancy(const NetworkBlock& block, Range units,
                                     std::span<const double> weights) const {
  const std::span<const double> own = weights.subspan(block.rows.begin, block.rows.size());
  const std::span<const double> event = std::span(event_).subspan(block.rows.begin, own.size());
  const double patients = std::reduce(own.begin(), own.end());
  const double events = dot(own, event);
  if (!(std::min(events, patients - events) > 1e-9 * patients)) return 0;
  BlockValues contrast;
  for (std::size_t i = 0; i < own.size(); ++i)
    contrast[i] = own[i] * (event[i] / events - (1 - event[i]) / (patients - events));
  double sum = 0;
  for (std::size_t unit = units.begin; unit < units.end; ++unit) {
    const std::span<const double> values = block.activations->column(unit);
    double means = 0;
    double squares = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      means += contrast[i] * values[i];
      squares += contrast[i] * values[i] * values[i];
    }
    sum += means * means + squares * squares;
    for (std::size_t i = 0; i < own.size(); ++i)
      (*block.by_activation)(i, unit) -=
          patients * contrast[i] * (2 * means + 4 * squares * values[i]);
  }
  return patients * sum;
}

std::vector<double> NeuralLikelihood::first_biases() const {
  std::vector<double> biases(overlaps_.columns() + 1);
  const double events = dot(event_, lesson_->weight);
  const double log_odds = std::log(events / (lesson_->total_weight() - events));
  if (has_cure_) {
    biases[0] = log_odds;
  } else {
    biases.back() = std::log(kTimeBins) - log_odds;
  }
  return biases;
}

NetworkTask NeuralLikelihood::task(std::size_t units_in_group, bool disentangled) const {
  constexpr std::size_t kWhen = 0;
  constexpr std::size_t kWhether = 1;
  std::vector<Range> groups(1U + (has_cure_ ? 1U : 0U) + (disentangled ? 1U : 0U));
  for (std::size_t k = 0; k < groups.size(); ++k)
    groups[k] = {k * units_in_group, (k + 1) * units_in_group};
  return {.features = &lesson_->features,
          .weight = lesson_->weight,
          .fold = lesson_->fold,
          .outputs = overlaps_.columns() + 1,
          .log_likelihood =
              [this, disentangled, when = groups[kWhen]](const NetworkBlock& block,
                                                         std::span<const double> weights) {
                return add_block(block.rows, *block.outputs, weights, *block.by_output) -
                       (disentangled ? discrepancy(block, when, weights) : 0);
              },
          .merit = [this](const Matrix& outputs) { return log_likelihood(outputs); },
          .groups = groups,
          .reads = [](std::size_t output,
                      std::size_t group) { return group != (output == 0 ? kWhen : kWhether); },
          .first_biases = first_biases(),
          .seed = lesson_->seed,
          .simd = lesson_->simd};
}

double NeuralLikelihood::log_likelihood(const Matrix& outputs, std::span<double> labels) const {
  Matrix block(kBlockRows, outputs.columns());
  Matrix slopes = block;
  double sum = 0;
  for_each_block({0, outputs.rows()}, [&](Range rows) {
    for (std::size_t k = 0; k < outputs.columns(); ++k)
      std::ranges::copy(outputs.column(k).subspan(rows.begin, rows.size()),
                        block.column(k).begin());
    sum += add_block(rows, block, lesson_->weight, slopes);
    for (std::size_t i = rows.begin; i < rows.end && !labels.empty(); ++i)
      labels[i] = cure_probability(Link::logit, -outputs(i, 0)) +
                  slopes(i - rows.begin, 0) / lesson_->weight[i];
  });
  return sum;
}

}  // namespace plateau
