// The options that all estimators share.
#pragma once

#include "design/sample.hpp"
#include "model/model.hpp"
#include "support/job.hpp"

namespace plateau {

inline constexpr Option kIncidence{
    .name = "incidence",
    .default_value = "1",
    .help = "Covariates of the chance of being uncured, as the right-hand side of an R formula."};

inline constexpr Option kLatency{
    .name = "latency",
    .default_value = "1",
    .help = "Covariates of the time to the event among the uncured, written the same way."};

/// Sets the model's structure, link and settings. The last design returned is the latency.
SampleSpec read_common_options(OptionReader& options, Model& model, const Refit& refit);

/// For a model whose two parts see the same covariates, with no coefficients.
void share_one_formula(OptionReader& options, std::string_view user, SampleSpec& spec,
                       Model& model);

/// For a model with no parametric latency: refuses the identity link, and clusters without a
/// bootstrap.
void refuse_what_needs_a_distribution(const Model& model, const OptionReader& options);

/// For a method that has no standard errors of its own.
inline Warning needs_bootstrap(std::string_view method) {
  return {"needs_bootstrap", concat(method,
                                    " has no formula for standard errors. For those, and for "
                                    "intervals, set option bootstrap, such as 500.")};
}

}  // namespace plateau
