// Fills a model's report: statistics, the overall cure fraction, and what went wrong.
#pragma once

#include "estimators/cure_fraction.hpp"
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
  std::span<const double> patient_weights = design->weights();  ///< by row of the design
  double patients = sample->total_weight;
  Warnings warnings = {};           ///< beyond the sample's
  double cure_fraction = kMissing;  ///< for a model with a surface
};

/// The rest of `model` must be complete.
void report_fit(const FitFindings& findings, Job& job, Model& model);

/// Replaces the cure fraction of a model that has its report.
void report_cure(const CureFraction& cure, Model& model);

/// Sets the number of parameters, and the criteria that rest on it and on `log_likelihood`.
void count_parameters(double parameters, double log_likelihood, double patients, Model& model);

}  // namespace plateau
