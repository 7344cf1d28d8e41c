// Right-censored rows after time 0, in order of time, for an estimator that has no engine.
#pragma once

#include "estimators/fit_report.hpp"
#include "nonparametric/risk_table.hpp"
#include "numerics/sort.hpp"

namespace plateau {

struct PlainRows {
  /// Completes `begun`, as read_common_options left it, with an encoding and a follow-up.
  PlainRows(Model begun, const SampleSpec& spec, const Table& data, Job& job);

  /// Fills the report of a model that is otherwise complete.
  void report(const NewtonResult& result, Warnings warnings, Model& model, Job& job) const;

  Model outline;
  Sample sample;
  SortedRows sorted;
  DesignMatrix design;
  Buffer<double> event;
  RiskTable risk;
  bool well_followed;
};

}  // namespace plateau
