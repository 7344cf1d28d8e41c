// Tests, with no model, whether the chance of cure depends on a covariate.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

/// A row for each of option variables. Option bootstrap gives the resamples, or else 999.
Table covariate_test(Analysis& analysis);

}  // namespace plateau
