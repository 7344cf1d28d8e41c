// Turns a parametric reference case into options, and checks a fit against it.
#pragma once

#include "helpers/reference.hpp"

namespace testing {

/// The case's outcome columns under this library's option names, with its formulas.
Settings parametric_settings(const ReferenceCase& known);

bool has(const Document& object, const std::string& name);

/// Checks the log-likelihood, and that a maximum is reported as interior exactly where it is.
void check_optimum(const ReferenceCase& known, const Model& model);

/// Checks each estimate to a small share of its standard error, and the standard error itself.
void check_coefficients(const ReferenceCase& known, const Model& model);

}  // namespace testing
