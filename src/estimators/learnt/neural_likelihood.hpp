// The likelihood of the neural mixture cure model, as a task for the networks.
#pragma once

#include "learners/training.hpp"
#include "model/neural_curves.hpp"

namespace plateau {

class NeuralLikelihood {
 public:
  /// `time` and `event` are by row of the lesson, which must outlive this.
  NeuralLikelihood(const Lesson& lesson, const EventClock& clock, std::span<const double> time,
                   std::span<const double> event, bool has_cure);

  /// Units for "whether" and for "when" and, if `disentangled`, some that serve both. This must
  /// outlive the task.
  NetworkTask task(std::size_t units_in_group, bool disentangled) const;

  /// For a column of each output. `labels`, if given, gets each row's chance of being uncured.
  double log_likelihood(const Matrix& outputs, std::span<double> labels = {}) const;

 private:
  /// `outputs` and `by_output` start at the first of `rows`.
  double add_block(Range rows, const Matrix& outputs, std::span<const double> weights,
                   Matrix& by_output) const;
  double discrepancy(const NetworkBlock& block, Range units, std::span<const double> weights) const;
  std::vector<double> first_biases() const;

  const Lesson* lesson_;
  bool has_cure_;
  Buffer<double> event_;
  Matrix overlaps_;  ///< for each row and bin: the share of the bin in which its event may lie
};

}  // namespace plateau
