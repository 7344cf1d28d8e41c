// From a fit's jumps to a model's latency, and the uncertainty that is kept with it.
#pragma once

#include "estimators/step_baseline/baseline_likelihood.hpp"
#include "model/step_latency.hpp"

namespace plateau {

/// Fills `baselines`, which have their times and tails, and sets the model's latency. A time with
/// no jump left for it gets an infinite one. Without a `likelihood` there is no noise.
BaselineNoise store_baselines(Transformation form, std::vector<StepBaseline> baselines,
                              std::span<const double> jumps, BaselineLikelihood* likelihood,
                              Model& model);

}  // namespace plateau
