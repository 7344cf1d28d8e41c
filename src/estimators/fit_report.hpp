// Fills a model's report: statistics, the overall cure fraction, and what went wrong.
#pragma once

#include "design/design_matrix.hpp"
#include "model/model.hpp"
#include "nonparametric/risk_table.hpp"
#include "numerics/newton.hpp"

namespace plateau {

struct FitFindings {
  const Sample* sample;
  const DesignMatrix* design;
  const RiskTable* risk;
  bool well_followed;
  NewtonResult result;
};

/// The rest of `model` must be complete.
void report_fit(const FitFindings& findings, Job& job, Model& model);

}  // namespace plateau
