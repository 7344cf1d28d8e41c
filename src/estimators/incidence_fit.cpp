#include "estimators/incidence_fit.hpp"

#include <algorithm>
#include <numeric>

namespace plateau {

IncidenceFit::IncidenceFit(const DesignMatrix& design, Link link, std::span<const double> event,
                           std::vector<double> start, Job& job)
    : design_(design, {design.predictors()[0]}),
      link_(link),
      event_(event),
      job_(&job),
      metric_(design_.gram(), std::reduce(design.weights().begin(), design.weights().end())),
      current_(std::move(start)) {}

NewtonResult IncidenceFit::maximise(std::span<const double> hazards, Precision precision) {
  constexpr int kMostSteps = 200;
  hazards_ = hazards;
  step_.assign(current_.size(), 0.0);
  return plateau::maximise(*this, {kMostSteps, metric_.total_weight(), precision}, *job_);
}

double IncidenceFit::try_step(double fraction) {
  trial_ = current_;
  add_scaled(trial_, fraction, step_);
  system_ = NewtonSystem(trial_.size());
  const StepKernels& kernels = PLATEAU_DISPATCH(choose_isa(job_->simd()), compiled_step_kernels)();
  double value = 0;
  for_each_block({0, design_.row_count()}, [&](Range rows) {
    alignas(64) StepVariables variables;
    design_.evaluate(0, rows, trial_, variables[kA].data());
    variables[kB].fill(0);
    std::copy_n(&hazards_[rows.begin], rows.size(), variables[kC].begin());
    alignas(64) StepDerivatives found;
    value += kernels.at_risk({{Structure::mixture, link_},
                              0,
                              rows.size(),
                              &event_[rows.begin],
                              &design_.weights()[rows.begin],
                              &variables},
                             found);
    design_.add_gradient(0, rows, found.score[kA].data(), system_.gradient);
    design_.add_information(0, 0, rows, found.information[pair_index(kA, kA)].data(),
                            system_.information);
  });
  return std::isfinite(value) && system_.is_finite() ? value : kMissing;
}

NewtonStep IncidenceFit::accept_and_plan() {
  current_ = trial_;
  Direction direction = metric_.newton_direction(system_.information, system_.gradient);
  step_ = std::move(direction.step);
  return {direction.decrement, design_.reach(0, design_.row_count(), step_), direction.concave};
}

}  // namespace plateau
