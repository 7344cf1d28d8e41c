// Newton's method for a maximum, with step halving inside a trust radius.
#pragma once

#include "support/job.hpp"
#include "support/options.hpp"

namespace plateau {

inline constexpr Option kMaxIterations{
    .name = "max_iterations",
    .type = OptionType::integer,
    .default_value = "500",
    .minimum = 1,
    .maximum = 100'000,
    .help = "Most Newton steps. A fit that has not settled by then is marked as not converged."};

struct NewtonStep {
  double decrement = 0;  ///< twice the gain that the quadratic model predicts
  double reach = 0;      ///< the most that any row's linear predictor moves
  bool concave = true;   ///< whether the quadratic model is the true one and has a maximum
};

/// A likelihood that holds its own current point.
class NewtonProblem {
 public:
  NewtonProblem() = default;
  virtual ~NewtonProblem() = default;
  NewtonProblem(const NewtonProblem&) = delete;
  NewtonProblem& operator=(const NewtonProblem&) = delete;

  /// The value at the current point plus `fraction` of the planned step, or NaN if the value or
  /// its derivatives are not finite there. Keeps the derivatives.
  virtual double try_step(double fraction) = 0;

  /// Moves to the point last tried, and plans the next step from there.
  virtual NewtonStep accept_and_plan() = 0;

  /// Takes the planned step without evaluating anything: it is too small to matter for that.
  virtual void finish() = 0;
};

enum class Precision {
  full,
  close,  ///< to about six digits, for one of many fits
  rough   ///< only a start for something else
};

struct NewtonSettings {
  int max_iterations = 0;
  double total_weight = 1;  ///< tolerances are per unit of weight
  Precision precision = Precision::full;
};

struct NewtonResult {
  double value = 0;  ///< NaN if the start was not finite
  int iterations = 0;
  bool converged = false;  ///< the value has stopped rising
  bool ran_off = false;    ///< it was creeping along a ridge, or its numbers grew too large
};

/// Whether `result` is clearly higher than `other`, or as high and the only one converged.
bool is_better(const NewtonResult& result, const NewtonResult& other);

/// On return the problem holds the best point found and its derivatives.
NewtonResult maximise(NewtonProblem& problem, const NewtonSettings& settings, Job& job);

}  // namespace plateau
