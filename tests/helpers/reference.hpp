// The reference cases, which hold other people's data and so live outside the repository.
#pragma once

#include "helpers/fits.hpp"
#include "support/document.hpp"

namespace testing {

using plateau::Document;

struct ReferenceCase {
  std::string name;
  Document file;

  const Document& expected() const { return file["expected"]; }
  double tolerance(const std::string& kind) const { return file["tolerance"][kind].number(); }
  Table data() const;

  /// The outcome columns, and both formulas.
  Settings settings() const;
};

/// The cases whose names match a shell pattern. If the folder is absent there are none, and
/// the test reports itself skipped.
std::vector<ReferenceCase> reference_cases(const std::string& pattern);

Table reference_data(const std::string& file);

/// One patient, from an object of covariates.
Table patient_of(const Document& covariates);

/// A row of expected coefficients, as "part:term".
inline std::string name_of(const Document& row) {
  return row["part"].text() + ":" + row["term"].text();
}

/// A model's estimates, as option start takes them.
std::string as_start(const Model& model);

std::string comma_list(const Numbers& values);

}  // namespace testing
