// What each row says about its own predictor e, as a log-likelihood.
#pragma once

#include "numerics/block_kernels.hpp"

namespace plateau {

enum class EvidenceKind {
  binary,  ///< log(first p + second (1 - p)), for p = 1 / (1 + exp(-e)): a yes or no, seen in part
  count    ///< first e - second exp(e): Poisson's, for a count and an exposure
};

struct EvidenceBlock {
  EvidenceKind kind;
  std::size_t count;
  const double* first;
  const double* second;
  const double* weight;
};

/// Weighted by row. Each may be null.
struct EvidenceSlopes {
  double* slope = nullptr;
  double* full_curvature = nullptr;  ///< were the outcome seen
  double* curvature = nullptr;       ///< as it is, but not below 0
  bool needs_value = true;
};

struct LearnerKernels {
  /// Returns the rows' weighted sum.
  double (*log_likelihood)(const EvidenceBlock& rows, const double* predictors,
                           const EvidenceSlopes& out);

  void (*tanh)(std::span<double> values);
};

const LearnerKernels& learner_kernels(bool simd);

template <Isa>
const LearnerKernels& compiled_learner_kernels();

}  // namespace plateau
