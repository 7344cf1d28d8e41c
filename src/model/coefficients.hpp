// A model's coefficients in the user's units, without the centring used inside.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace plateau {

struct Coefficient {
  std::string part;
  std::string term;
  std::string scale;         ///< "log odds ratio", say
  bool is_log = false;       ///< whether its exponential means something
  bool is_positive = false;  ///< as a monotone spline's are
  bool fixed = false;
  bool diverged = false;  ///< it has no finite estimate
  double estimate = 0;
  double standard_error = 0;  ///< NaN if it is fixed or diverged, or the method gives none
};

/// Values in the user's units, by the coefficient's position.
using CoefficientValues = std::map<std::size_t, double>;

std::vector<Coefficient> list_coefficients(const Model& model);

/// Each as "part:term".
std::vector<std::string> coefficient_names(const Encoding& encoding);

bool is_intercept(const Encoding& encoding, std::size_t coefficient);

/// The derivatives of the user's coefficients (rows) in the centred ones. Only intercepts differ.
Matrix uncentring(const Encoding& encoding);

std::vector<double> to_user_scale(const Encoding& encoding, std::vector<double> centred);

/// Changes `centred` so that the user's coefficients take `values`. An intercept that is not among
/// them keeps the mean predictor where it was.
void assign_coefficients(const Encoding& encoding, const CoefficientValues& values,
                         std::vector<double>& centred);

/// Zero for fixed coefficients, and NaN for others that have no standard error.
Matrix coefficient_covariance(const Model& model);

/// The same model with other coefficients, taken as known: it has no uncertainty and no fit.
Model with_coefficients(const Model& model, std::span<const double> values);

/// The columns part and term.
Table terms_table(const std::vector<Coefficient>& coefficients);

/// Adds a column per coefficient, named as coefficient_names does.
void add_coefficient_columns(const Encoding& encoding, const Matrix& matrix, Table& table);

}  // namespace plateau
