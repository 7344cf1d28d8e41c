// The neural mixture cure model, and its disentangled form (Engelhard and Henao, 2022).
#pragma once

#include "estimators/fit.hpp"

namespace plateau {

Model fit_neural(bool disentangled, const Table& data, OptionReader& options, Job& job,
                 const Refit& refit);

}  // namespace plateau
