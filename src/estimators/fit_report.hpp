// Fills a model's report: statistics, the overall cure fraction, and what went wrong.
#pragma once

#include "design/design_matrix.hpp"
#include "model/model.hpp"
#include "numerics/newton.hpp"

namespace plateau {

inline constexpr Option kSampleSize{
    .name = "sample_size",
    .type = OptionType::number,
    .minimum = 3,
    .help = "The sample size in BIC and HQIC. Otherwise it is the total weight of the rows."};

struct FitFindings {
  const Sample* sample;
  const DesignMatrix* design;
  double last_event;
  double
      kaplan_meier;  ///< at the end of follow-up; NaN where it does not estimate the cure fraction
  bool well_followed;
  NewtonResult result;
};

/// The rest of `model` must be complete.
void report_fit(const FitFindings& findings, Job& job, Model& model);

}  // namespace plateau
