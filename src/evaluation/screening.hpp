// Univariable screening of candidate covariates.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

/// Fits each of option variables alone, in both parts, under the other options of a fit.
Table screening(Analysis& analysis);

}  // namespace plateau
