#include "learners/training.hpp"

#include "numerics/blas.hpp"
#include "numerics/lbfgs.hpp"
#include "support/random.hpp"

namespace plateau {
namespace {

constexpr std::array<NetworkPenalty, 13> kPenaltyStages{{{0.01, 0.05},
                                                         {0.03, 0.4},
                                                         {0.05, 1.2},
                                                         {0.05, 2.5},
                                                         {0.1, 4.5},
                                                         {0.3, 7},
                                                         {1, 10},
                                                         {1, 16},
                                                         {2, 24},
                                                         {4, 36},
                                                         {4, 54},
                                                         {4, 80},
                                                         {4, 120}}};

/// The stages from here on are tried only while each beats the last.
constexpr std::size_t kUsualStages = 8;

/// Rounds the corner of the selecting penalty, so that L-BFGS can work.
constexpr double kCornerWidth = 0.02;

/// Past this size the selecting penalty eases, so that it can drop idle features and spare the
/// rest.
constexpr double kEasingSize = 1;

/// Calls visit(position) for each weight from a unit to an output that does not read it.
template <class Visit>
void for_each_cut(const NetworkTask& task, const Network& shape, Visit visit) {
  for (std::size_t output = 0; task.reads && output < shape.outputs; ++output) {
    for (std::size_t group = 0; group < task.groups.size(); ++group) {
      for (std::size_t unit = task.groups[group].begin;
           !task.reads(output, group) && unit < task.groups[group].end; ++unit)
        visit(shape.into_output(unit, output));
    }
  }
}

double block_sum(std::span<const double> column, std::size_t count) {
  return std::reduce(column.begin(), column.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace

NetworkTask evidence_task(const Lesson& lesson, std::size_t units) {
  return {.features = &lesson.features,
          .weight = lesson.weight,
          .fold = lesson.fold,
          .log_likelihood =
              [&lesson](const NetworkBlock& block, std::span<const double> weights) {
                return lesson.log_likelihood(block.rows, weights, block.outputs->values().data(),
                                             {block.by_output->values().data()});
              },
          .merit = [&lesson](const Matrix& outputs) { return lesson.merit(outputs.values()); },
          .groups = {{0, units}},
          .first_biases = {lesson.best_constant()},
          .seed = lesson.seed,
          .simd = lesson.simd};
}

NetworkObjective::NetworkObjective(const NetworkTask& task, const Network& shape,
                                   Buffer<double> weights, NetworkPenalty penalty)
    : task_(&task),
      shape_(&shape),
      weights_(std::move(weights)),
      penalty_(penalty),
      activations_(kBlockRows, shape.units),
      outputs_(kBlockRows, shape.outputs),
      by_output_(outputs_),
      by_activation_(activations_) {}

void NetworkObjective::forward(std::span<const double> point, Range rows) {
  const Network& shape = *shape_;
  const Matrix& features = *task_->features;
  for (std::size_t unit = 0; unit < shape.units; ++unit)
    std::ranges::fill(activations_.column(unit), point[shape.into_unit(shape.inputs, unit)]);
  add_product({features.values().data() + rows.begin, features.rows()},
              {point.data(), shape.inputs + 1}, {rows.size(), shape.inputs, shape.units},
              activations_.values().data(), kBlockRows);
  for (std::size_t unit = 0; unit < shape.units; ++unit)
    learner_kernels(task_->simd).tanh(activations_.column(unit).first(rows.size()));
  for (std::size_t output = 0; output < shape.outputs; ++output)
    std::ranges::fill(outputs_.column(output), point[shape.into_output(shape.units, output)]);
  add_product({activations_.values().data(), kBlockRows},
              {&point[shape.into_output(0, 0)], shape.units + 1},
              {rows.size(), shape.units, shape.outputs}, outputs_.values().data(), kBlockRows);
}

/// Adds the gradient of the log-likelihood.
void NetworkObjective::backward(std::span<const double> point, Range rows,
                                std::span<double> gradient) {
  const Network& shape = *shape_;
  const Matrix& features = *task_->features;
  const MatrixView by_output{by_output_.values().data(), kBlockRows};
  add_product({activations_.values().data(), kBlockRows, true}, by_output,
              {shape.units, rows.size(), shape.outputs}, &gradient[shape.into_output(0, 0)],
              shape.units + 1);
  for (std::size_t output = 0; output < shape.outputs; ++output)
    gradient[shape.into_output(shape.units, output)] +=
        block_sum(by_output_.column(output), rows.size());
  add_product(by_output, {&point[shape.into_output(0, 0)], shape.units + 1, true},
              {rows.size(), shape.outputs, shape.units}, by_activation_.values().data(),
              kBlockRows);
  for (std::size_t unit = 0; unit < shape.units; ++unit) {
    const std::span<double> slopes = by_activation_.column(unit).first(rows.size());
    std::ranges::transform(
        slopes, activations_.column(unit), slopes.begin(),
        [](double slope, double activation) { return slope * (1 - activation * activation); });
    gradient[shape.into_unit(shape.inputs, unit)] += block_sum(slopes, rows.size());
  }
  add_product({features.values().data() + rows.begin, features.rows(), true},
              {by_activation_.values().data(), kBlockRows},
              {shape.inputs, rows.size(), shape.units}, gradient.data(), shape.inputs + 1);
}

double NetworkObjective::penalise(std::span<const double> point, std::span<double> gradient) const {
  const Network& shape = *shape_;
  double value = 0;
  const auto pull = [&](std::size_t position, double strength) {
    gradient[position] += (penalty_.ridge + strength) * point[position];
    value += penalty_.ridge * point[position] * point[position] / 2;
  };
  for (const Range group : task_->groups) {
    for (std::size_t input = 0; input < shape.inputs; ++input) {
      double size = kCornerWidth * kCornerWidth;
      for (std::size_t unit = group.begin; unit < group.end; ++unit)
        size += std::pow(point[shape.into_unit(input, unit)], 2);
      size = std::sqrt(size);
      value += penalty_.selection * kEasingSize * std::log1p(size / kEasingSize);
      const double strength = penalty_.selection / (1 + size / kEasingSize) / size;
      for (std::size_t unit = group.begin; unit < group.end; ++unit)
        pull(shape.into_unit(input, unit), strength);
    }
  }
  for (std::size_t output = 0; output < shape.outputs; ++output) {
    for (std::size_t unit = 0; unit < shape.units; ++unit) pull(shape.into_output(unit, output), 0);
  }
  return value;
}

double NetworkObjective::operator()(std::span<const double> point, std::span<double> gradient) {
  std::ranges::fill(gradient, 0.0);
  double log_likelihood = 0;
  for_each_block({0, weights_.size()}, [&](Range rows) {
    forward(point, rows);
    std::ranges::fill(by_activation_.values(), 0.0);
    log_likelihood += task_->log_likelihood(
        {rows, &activations_, &outputs_, &by_output_, &by_activation_}, weights_);
    backward(point, rows, gradient);
  });
  for (double& entry : gradient) entry = -entry;
  const double value = penalise(point, gradient) - log_likelihood;
  for_each_cut(*task_, *shape_, [&](std::size_t position) { gradient[position] = 0; });
  return value;
}

void NetworkObjective::predict(std::span<const double> point, uint32_t fold, Matrix& outputs) {
  for_each_block({0, weights_.size()}, [&](Range rows) {
    forward(point, rows);
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      for (std::size_t output = 0; task_->fold[i] == fold && output < outputs.columns(); ++output)
        outputs(i, output) = outputs_(i - rows.begin, output);
    }
  });
}

FoldNetworks untrained(const NetworkTask& task) {
  FoldNetworks folds{std::vector(
      kLessonFolds, Network{task.features->columns(), task.groups.back().end, task.outputs})};
  for (uint32_t fold = 0; fold < kLessonFolds; ++fold) {
    Network& network = folds.networks[fold];
    RandomStream random(task.seed, kLearnerStreams + fold);
    for (double& weight : network.weights) weight = 2 * random.uniform() - 1;
    for (std::size_t unit = 0; unit < network.units; ++unit) {
      for (std::size_t input = 0; input < network.inputs; ++input)
        network.weights[network.into_unit(input, unit)] /=
            std::sqrt(static_cast<double>(network.inputs));
      for (std::size_t output = 0; output < network.outputs; ++output)
        network.weights[network.into_output(unit, output)] *= 0.3;
    }
    for (std::size_t output = 0; output < network.outputs; ++output)
      network.weights[network.into_output(network.units, output)] = task.first_biases[output];
    for_each_cut(task, network, [&](std::size_t position) { network.weights[position] = 0; });
  }
  return folds;
}

void train(const NetworkTask& task, NetworkPenalty penalty, int steps, FoldNetworks& folds,
           Job& job) {
  folds.penalty = penalty;
  folds.held_out = Matrix(task.weight.size(), task.outputs);
  job.for_each(kLessonFolds, [&](std::size_t fold) {
    Buffer<double> weights(task.weight.size());
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] = task.fold[i] == fold ? 0 : task.weight[i];
    Network& network = folds.networks[fold];
    NetworkObjective objective(task, network, std::move(weights), penalty);
    minimise(std::ref(objective), network.weights, steps,
             0.02 + 1e-5 * static_cast<double>(task.weight.size()));
    objective.predict(network.weights, static_cast<uint32_t>(fold), folds.held_out);
  });
  folds.merit = task.merit(folds.held_out);
}

// Going up, the penalty prunes what has been learnt. Going down, it would have nothing to start
// from.
FoldNetworks train_tuned(const NetworkTask& sample, const NetworkTask& task, Job& job) {
  // A useless feature's score grows with the root of the rows, and the largest with the features.
  const auto scale = [](const NetworkTask& of) {
    const double rows = std::reduce(of.weight.begin(), of.weight.end());
    return std::sqrt(rows / 600 *
                     std::max(1.0, std::log(static_cast<double>(of.features->columns())) / 3));
  };
  FoldNetworks folds = untrained(sample);
  FoldNetworks best;
  // With many features, the lightest stages would only memorise noise.
  const std::size_t first = sample.features->columns() < 8 ? 0 : 2;
  for (std::size_t stage = first; stage < kPenaltyStages.size(); ++stage) {
    job.report("Learning", static_cast<double>(stage) / (kPenaltyStages.size() + 1));
    train(sample, {kPenaltyStages[stage].ridge, scale(sample) * kPenaltyStages[stage].selection},
          100, folds, job);
    if (folds.merit > best.merit || stage == first) {
      best = folds;
    } else if (stage + 1 >= kUsualStages) {
      break;
    }
  }
  if (sample.weight.size() < task.weight.size())
    train(task, {best.penalty.ridge, best.penalty.selection * scale(task) / scale(sample)}, 150,
          best, job);
  return best;
}

}  // namespace plateau
