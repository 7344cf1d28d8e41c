#include "estimators/plain_rows.hpp"

#include "nonparametric/follow_up.hpp"

namespace plateau {
namespace {

/// A row censored at time 0 says nothing.
Buffer<uint32_t> rows_after_zero(const Sample& sample) {
  Buffer<uint32_t> rows = sample.rows;
  const ColumnNumbers& time = sample.outcomes.time;
  std::erase_if(rows, [&](uint32_t row) {
    if (time.values()[row] == 0 && sample.outcomes.event[row] != 0) {
      time.column().fail_at(
          row,
          "the event is at time 0, where this model has no density. Give it a small positive "
          "time, such as half the unit, or use latency_model cox.");
    }
    return time.values()[row] == 0;
  });
  return rows;
}

}  // namespace

PlainRows::PlainRows(Model begun, const SampleSpec& spec, const Table& data, Job& job)
    : outline(std::move(begun)),
      sample(draw_sample(data, spec, job)),
      sorted(sort_rows(rows_after_zero(sample), sample.outcomes.time.values(), job)),
      design(sample, sorted.rows, job),
      event(gather(sample.outcomes.event, sorted.rows, job)),
      risk(make_risk_table({sorted.values, event, design.weights()})),
      well_followed(!outline.has_cure() || check_follow_up({sorted.values, event, design.weights()},
                                                           risk, sample.warnings)) {
  check_ties(risk, "The model takes them as exact.", sample.warnings);
  outline.encoding = std::move(sample.encoding);
  outline.follow_up = sorted.values.back();
}

void PlainRows::report(const NewtonResult& result, Warnings warnings, Model& model,
                       Job& job) const {
  report_fit({.sample = &sample,
              .design = &design,
              .last_event = risk.time.back(),
              .kaplan_meier = risk.survival.back(),
              .well_followed = well_followed,
              .result = result,
              .warnings = std::move(warnings)},
             job, model);
}

}  // namespace plateau
