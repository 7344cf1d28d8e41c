// Accelerated failure time mixtures whose errors have no given form.
#pragma once

#include "estimators/estimator.hpp"

namespace plateau {

/// By ranks, or else by the kernel likelihood.
Model fit_accelerated(bool by_ranks, const Table& data, OptionReader& options, Job& job,
                      const Refit& refit);

}  // namespace plateau
