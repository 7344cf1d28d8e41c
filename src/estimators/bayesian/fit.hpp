// The Bayesian methods: Laplace's approximation, and Markov chains.
#pragma once

#include "estimators/estimator.hpp"

namespace plateau {

/// Whether the options ask for one of these methods, or for something that only they can fit.
bool asks_for_bayesian(OptionReader& options);

Model fit_bayesian(const Table& data, OptionReader& options, Job& job, const Refit& refit);

}  // namespace plateau
