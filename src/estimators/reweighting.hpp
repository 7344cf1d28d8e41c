// For an estimator that resamples its own rows.
#pragma once

#include "estimators/engine.hpp"
#include "resampling/resampler.hpp"

namespace plateau {

/// The sample's rows, in the order of the table, with no times: enough for a Resampler.
Cases cases_of(const Sample& sample);

/// What makes another engine like this one, but with these weights for the table's rows.
Refit refit_of(const Engine& engine, std::span<const double> weights, Screening screening);

}  // namespace plateau
