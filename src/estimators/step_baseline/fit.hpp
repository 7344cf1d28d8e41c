// The Cox mixture cure model and the plain Cox model, by Newton's method on the full likelihood.
#pragma once

#include "estimators/estimator.hpp"

namespace plateau {

Model fit_step_baseline(const Table& data, OptionReader& options, Job& job);

}  // namespace plateau
