#include "estimators/step_baseline/step_data.hpp"

#include <algorithm>

namespace plateau {

StepData::StepData(const StepForm& model_form, const DesignMatrix& rows_design,
                   std::span<const double> row_events, const RiskTable& steps, Job& job)
    : form(model_form), design(&rows_design), event(row_events), risk(&steps) {
  const std::size_t row_count = event.size();
  const std::size_t tail = form.has_cure() ? steps.plateau_row : row_count;
  const std::size_t grain = chunk_rows(row_count, design->coefficient_count());
  const auto first_row = [&](std::size_t step) -> std::size_t {
    return step < steps.size() ? steps.first_row[step] : tail;
  };
  for (std::size_t begin = 0; begin < steps.size();) {
    const auto end = static_cast<std::size_t>(
        std::ranges::lower_bound(steps.first_row, first_row(begin) + grain) -
        steps.first_row.begin());
    chunks.push_back({{first_row(begin), first_row(end)}, {begin, end}});
    begin = end;
  }
  step_chunks = chunks.size();
  for (std::size_t begin = tail; begin < row_count; begin += grain) {
    chunks.push_back({{begin, std::min(row_count, begin + grain)}, {}});
  }

  // Mark where each step starts, then count the marks: a loop per step would mispredict.
  step_of_row.resize(tail);
  job.for_each_of(step_chunks, tail, [&](std::size_t index) {
    const auto& [rows, own_steps] = chunks[index];
    std::fill_n(&step_of_row[rows.begin], rows.size(), 0U);
    for (std::size_t k = own_steps.begin + 1; k < own_steps.end; ++k) step_of_row[first_row(k)] = 1;
    auto step = static_cast<uint32_t>(own_steps.begin);
    for (std::size_t row = rows.begin; row < rows.end; ++row)
      step_of_row[row] = step += step_of_row[row];
  });
}

}  // namespace plateau
