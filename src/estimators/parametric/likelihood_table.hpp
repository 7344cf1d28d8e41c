// The log-likelihood and its derivatives, for authors of other software.
#pragma once

#include "model/model.hpp"

namespace plateau {

/// A row per coefficient of a parametric model: its value, the score and the Hessian on `data`, and
/// the log-likelihood.
Table likelihood_table(const Model& model, const Table& data, const Options& options);

}  // namespace plateau
