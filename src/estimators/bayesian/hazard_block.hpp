// One block of plain rows under proportional hazards, given each row's cumulative baseline hazard.
#pragma once

#include "estimators/plain_rows.hpp"
#include "estimators/step_baseline/rows.hpp"

namespace plateau {

/// Variable kC is the baseline. The log of the baseline hazard at an event is left to the caller.
class HazardBlock {
 public:
  HazardBlock(const PlainRows& plain, Isa isa)
      : plain_(&plain), kernels_(&PLATEAU_DISPATCH(isa, compiled_step_kernels)()) {}

  /// Returns the weighted log-likelihood.
  double evaluate(Range rows) {
    return kernels_->at_risk({.form = {plain_->outline.structure, plain_->outline.link},
                              .damping = 0,
                              .count = rows.size(),
                              .event = &plain_->event[rows.begin],
                              .weight = &plain_->design.weights()[rows.begin],
                              .variables = &variables,
                              .values = &values},
                             derivatives);
  }

  StepVariables variables;
  StepDerivatives derivatives;
  BlockValues values;

 private:
  const PlainRows* plain_;
  const StepKernels* kernels_;
};

}  // namespace plateau
