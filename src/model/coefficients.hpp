// A model's coefficients in the user's units, without the centring used inside.
#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace plateau {

struct Coefficient {
  std::string part;
  std::string term;
  std::string scale;  ///< "log odds ratio", say
  bool is_log_ratio = false;
  double estimate = 0;
  double standard_error = 0;  ///< NaN if the data do not determine the coefficient
};

std::vector<Coefficient> list_coefficients(const Model& model);

/// NaN in the rows and columns of coefficients that the data do not determine.
Matrix coefficient_covariance(const Model& model);

}  // namespace plateau
