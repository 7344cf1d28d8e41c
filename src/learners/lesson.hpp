// The rows that a learner learns from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "learners/evidence.hpp"

namespace plateau {

inline constexpr uint32_t kLessonFolds = 5;

/// Maps a raw score to a predictor.
struct Calibration {
  double intercept = 0;
  double slope = 1;

  double operator()(double score) const { return intercept + slope * score; }
};

struct Lesson {
  Matrix features;  ///< a row for each row, on the common scale
  Buffer<double> weight = {};
  Buffer<uint32_t> fold = {};
  EvidenceKind kind = EvidenceKind::binary;
  Buffer<double> first = {};
  Buffer<double> second = {};

  /// For binary evidence: each row's chance of a yes, given a predictor that never saw the row.
  Buffer<double> label = {};

  double seed = 1;
  bool simd = true;

  std::size_t size() const { return weight.size(); }
  double total_weight() const { return std::reduce(weight.begin(), weight.end()); }

  /// How much more there is to learn from than in a few hundred rows: 1 at 600, and about 13 at
  /// 10^5.
  double abundance() const { return std::sqrt(std::max(1.0, total_weight() / 600)); }

  /// Over `rows`. `predictors` and the arrays of `out` start at the first of them.
  double log_likelihood(Range rows, std::span<const double> weights, const double* predictors,
                        const EvidenceSlopes& out = {}) const {
    return learner_kernels(simd).log_likelihood(
        {kind, rows.size(), &first[rows.begin], &second[rows.begin], &weights[rows.begin]},
        predictors, out);
  }
  double log_likelihood(std::span<const double> predictors) const {
    return log_likelihood({0, size()}, weight, predictors.data());
  }

  /// 0 for the rows of one fold.
  Buffer<double> weights_without(uint32_t left_out) const;

  /// The line in `scores` with the most likelihood. It never turns their order round.
  Calibration calibrate(std::span<const double> scores) const;

  /// The likelihood of the scores after that.
  double merit(std::span<const double> scores) const;

  double best_constant() const { return calibrate(Buffer<double>(size(), 0.0)).intercept; }

  /// Evenly spaced rows, for tuning on. Nothing if there are no more than `most`.
  std::optional<Lesson> thinned(std::size_t most) const;
};

}  // namespace plateau
