// The members of families.hpp as models, and ways to question them.
#pragma once

#include "helpers/families.hpp"
#include "helpers/fits.hpp"

namespace testing {

struct Specimen : FamilyMember {
  /// Without covariates. `incidence` is more of option fixed, such as "cure = 0.3".
  Settings settings(const std::string& structure, const std::string& incidence = "") const;
  Model model(const std::string& structure, const std::string& incidence = "") const;
};

/// Fails the test if a registered family has none.
std::vector<Specimen> specimens();

Texts choices_of(const std::string& option);

/// `question` less the options that its quantity does not take, or nothing if the model refuses the
/// quantity by name.
Settings answerable(const Model& model, const Table& patients, Settings question);

/// One quantity's estimates for a model without covariates.
Numbers curve(const Model& model, const std::string& quantity, const Numbers& times = {},
              const Settings& more = {});

}  // namespace testing
