// A parametric model from given coefficients.
#pragma once

#include "model/model.hpp"

namespace plateau {

/// A model that is written down, not fitted: option fixed gives every coefficient, and `covariates`
/// gives the factors their levels.
Model specify_parametric(std::string_view family, const Table& covariates, OptionReader& options,
                         Job& job);

}  // namespace plateau
