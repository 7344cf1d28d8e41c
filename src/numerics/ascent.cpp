#include "numerics/ascent.hpp"

namespace plateau {
namespace {

class Ascender final : public NewtonProblem {
 public:
  Ascender(const CurvedFunction& function, std::vector<double> start, const Metric& metric)
      : function_(&function),
        metric_(&metric),
        current_{std::move(start), NewtonSystem()},
        step_(current_.point.size()) {}

  double try_step(double fraction) override {
    trial_.point = current_.point;
    add_scaled(trial_.point, fraction, step_);
    trial_.system = NewtonSystem(step_.size());
    const double value = (*function_)(trial_.point, trial_.system);
    return std::isfinite(value) && trial_.system.is_finite() ? value : kMissing;
  }

  NewtonStep accept_and_plan() override {
    current_ = trial_;
    Direction direction =
        metric_->newton_direction(current_.system.information, current_.system.gradient);
    step_ = std::move(direction.step);
    // The rows that move most are taken to move three times the root mean square.
    const double reach =
        3 * std::sqrt(dot(step_, multiplied(metric_->gram(), step_)) / metric_->total_weight());
    return {direction.decrement, reach, direction.concave};
  }

  void finish() override { add_scaled(current_.point, 1, step_); }
  const Ascent& current() const { return current_; }

 private:
  const CurvedFunction* function_;
  const Metric* metric_;
  Ascent current_;
  Ascent trial_{{}, NewtonSystem()};
  std::vector<double> step_;
};

}  // namespace

Ascent ascend(const CurvedFunction& function, std::vector<double> start, const Metric& metric,
              Precision precision, Job& job) {
  constexpr int kMostSteps = 200;
  Ascender problem(function, std::move(start), metric);
  const NewtonResult result =
      maximise(problem, {kMostSteps, metric.total_weight(), precision}, job);
  return {problem.current().point, problem.current().system, result};
}

}  // namespace plateau
