// The rows of a step-baseline fit, in order of time and divided into parallel chunks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "design/design_matrix.hpp"
#include "estimators/step_baseline/rows.hpp"
#include "nonparametric/risk_table.hpp"

namespace plateau {

/// A step is a distinct event time. It owns the rows from that time up to the next step's.
/// A chunk holds whole steps, or else rows of the zero tail and no steps.
struct StepChunk {
  Range rows;
  Range steps;
};

struct StepData {
  StepData(const StepForm& model_form, const DesignMatrix& rows_design,
           std::span<const double> row_events, const RiskTable& steps, Job& job);

  StepForm form;
  const DesignMatrix* design;
  std::span<const double> event;
  const RiskTable* risk;
  std::vector<StepChunk> chunks;  ///< rows before the first event add nothing, and are in none
  std::size_t step_chunks = 0;    ///< how many of the chunks, from the first, hold steps
  Buffer<uint32_t> step_of_row;

  std::size_t step_count() const { return risk->size(); }
  std::size_t cells() const { return event.size() * (design->coefficient_count() + 4); }
};

}  // namespace plateau
