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

}  // namespace plateau
