// All that the options say of a parametric model, before the data are seen.
#pragma once

#include "estimators/parametric/data.hpp"
#include "estimators/parametric/setup.hpp"

namespace plateau {

struct Request {
  Model model;
  SampleSpec spec;
  DistributionSpec distribution;
  ExpectedSource expected;

  Request(std::string_view family, OptionReader& options, const Refit& refit = {})
      : spec(read_common_options(options, model, refit)),
        distribution(family, options, refit.knots),
        expected(ExpectedSource::read(options, refit.life_table)) {
    spec.outcomes.read_extensions(options);
    add_parameter_designs(distribution.provisional(), model.structure, options, spec);
    model.life_table = expected.table;
  }
};

}  // namespace plateau
