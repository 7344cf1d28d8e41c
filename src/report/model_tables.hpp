// A model's results as named tables.
#pragma once

#include <array>
#include <string_view>

#include "model/model.hpp"

namespace plateau {

inline constexpr std::array<std::string_view, 11> kModelTableNames{
    "statistics", "coefficients", "cure_fraction", "warnings", "covariance", "cholesky",
    "profile",    "replicates",   "baseline",      "knots",    "inputs"};

Table model_table(const Model& model, std::string_view name);

}  // namespace plateau
