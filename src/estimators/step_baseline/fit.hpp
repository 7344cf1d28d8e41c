// The Cox mixture cure model and the plain Cox model, by Newton's method on the full likelihood.
#pragma once

#include "design/sample.hpp"
#include "estimators/estimator.hpp"

namespace plateau {

Model fit_step_baseline(const Table& data, OptionReader& options, Job& job, const Refit& refit);

}  // namespace plateau
