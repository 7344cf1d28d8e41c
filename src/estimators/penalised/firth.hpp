// Firth's penalty, which keeps estimates finite under separation. It adds half the log determinant
// of each part's information: the logistic regression's, and that of Cox's partial likelihood.
#pragma once

#include "estimators/engine.hpp"

namespace plateau {

Model fit_firth(const Table& data, OptionReader& options, Job& job, const Refit& refit);

}  // namespace plateau
