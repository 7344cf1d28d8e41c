// The one interface of the learners, and the list of them.
#pragma once

#include <memory>

#include "learners/lesson.hpp"
#include "support/document.hpp"

namespace plateau {

/// A score, from one row's features on the common scale. It allocates nothing.
class LearntFunction {
 public:
  LearntFunction() = default;
  virtual ~LearntFunction() = default;
  LearntFunction(const LearntFunction&) = delete;
  LearntFunction& operator=(const LearntFunction&) = delete;

  virtual double operator()(std::span<const double> features) const = 0;
  virtual Document save() const = 0;

  /// Whether it holds some of the rows that it learnt from.
  virtual bool holds_rows() const { return false; }
};

std::shared_ptr<const LearntFunction> load_function(const Document& saved,
                                                    std::size_t feature_count);

struct Learnt {
  std::shared_ptr<const LearntFunction> function;
  Buffer<double> held_out;  ///< each row's score, from a fit that did not see it
  std::vector<std::pair<std::string, double>> tuning = {};
};

/// It is given the same features and folds each time, with evidence that has moved a little.
class Learner {
 public:
  Learner() = default;
  virtual ~Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  /// Unless told to `tune`, it keeps the settings that it chose before.
  virtual Learnt learn(const Lesson& lesson, bool tune, Job& job) = 0;

  /// Whether it fits the labels, as a step of EM, and not the evidence itself.
  virtual bool follows_labels() const { return false; }

  /// Whether its scores need a calibration to become predictors.
  virtual bool needs_calibration() const { return true; }
};

std::unique_ptr<Learner> spline_learner(bool products);
std::unique_ptr<Learner> tree_learner();
std::unique_ptr<Learner> forest_learner();
std::unique_ptr<Learner> boosting_learner();
std::unique_ptr<Learner> svm_learner();
std::unique_ptr<Learner> network_learner();

/// The first of `count` candidates with the highest merit.
template <class Merit>
std::size_t best_of(std::size_t count, Merit merit_of) {
  std::pair<std::size_t, double> best{0, -kInfinity};
  for (std::size_t k = 0; k < count; ++k) {
    if (const double merit = merit_of(k); merit > best.second) best = {k, merit};
  }
  return best.first;
}

/// A position from a model file, which must be below `end`.
inline std::size_t saved_index(double value, std::size_t end) {
  require_sound(value >= 0 && value < static_cast<double>(end), "its learner is malformed");
  return static_cast<std::size_t>(value);
}

/// Random streams from here on are the learners'.
inline constexpr uint64_t kLearnerStreams = uint64_t{1} << 42U;

}  // namespace plateau
