// Trains networks by L-BFGS on all the rows, and chooses their penalty by cross-validation.
#pragma once

#include <functional>

#include "learners/network.hpp"

namespace plateau {

/// One block of rows. Each matrix has kBlockRows rows, and a column per unit or output.
struct NetworkBlock {
  Range rows;
  const Matrix* activations;
  const Matrix* outputs;
  Matrix* by_output;      ///< to be set: the derivatives of the log-likelihood
  Matrix* by_activation;  ///< zeros, to which any direct derivatives are added
};

struct NetworkTask {
  const Matrix* features;
  std::span<const double> weight;
  std::span<const uint32_t> fold;
  std::size_t outputs = 1;

  /// The block's log-likelihood, under the given weights of all the rows.
  std::function<double(const NetworkBlock& block, std::span<const double> weights)> log_likelihood =
      {};

  /// A score for held-out outputs, a column of each. Higher is better.
  std::function<double(const Matrix& outputs)> merit = {};

  /// Runs of units. A feature's weights into one run are penalised, and so dropped, together.
  std::vector<Range> groups = {};

  /// Whether an output reads a group. If this is empty, all do.
  std::function<bool(std::size_t output, std::size_t group)> reads = {};

  std::vector<double> first_biases = {};  ///< of the outputs
  double seed = 1;
  bool simd = true;
};

/// One output, which is the predictor of the lesson's evidence. The lesson must outlive it.
NetworkTask evidence_task(const Lesson& lesson, std::size_t units);

/// ridge |w|^2 / 2 + selection sum log(1 + |a feature's weights into a group|). Biases are free.
struct NetworkPenalty {
  double ridge;
  double selection;
};

/// Minus the log-likelihood, plus the penalty, and its gradient.
class NetworkObjective {
 public:
  /// `shape` gives the sizes. The task must outlive this.
  NetworkObjective(const NetworkTask& task, const Network& shape, Buffer<double> weights,
                   NetworkPenalty penalty);

  double operator()(std::span<const double> point, std::span<double> gradient);

  /// Sets the outputs of one fold's rows.
  void predict(std::span<const double> point, uint32_t fold, Matrix& outputs);

 private:
  void forward(std::span<const double> point, Range rows);
  void backward(std::span<const double> point, Range rows, std::span<double> gradient);
  double penalise(std::span<const double> point, std::span<double> gradient) const;

  const NetworkTask* task_;
  const Network* shape_;
  Buffer<double> weights_;
  NetworkPenalty penalty_;
  Matrix activations_;
  Matrix outputs_;
  Matrix by_output_;
  Matrix by_activation_;
};

/// A network for each fold, trained without it.
struct FoldNetworks {
  std::vector<Network> networks;
  NetworkPenalty penalty = {};
  Matrix held_out = {};
  double merit = -kInfinity;
};

/// With random weights.
FoldNetworks untrained(const NetworkTask& task);

/// Goes on from their present weights.
void train(const NetworkTask& task, NetworkPenalty penalty, int steps, FoldNetworks& folds,
           Job& job);

inline constexpr std::size_t kNetworkTuningRows = 6'000;

/// Raises the penalty by stages on `sample`, which is `task` or some of its rows, and keeps the
/// stage of most merit. Then it goes on with all the rows.
FoldNetworks train_tuned(const NetworkTask& sample, const NetworkTask& task, Job& job);

}  // namespace plateau
