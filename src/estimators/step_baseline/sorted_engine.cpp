#include "estimators/step_baseline/sorted_engine.hpp"

#include <algorithm>

#include "estimators/step_baseline/start.hpp"
#include "nonparametric/follow_up.hpp"

namespace plateau {

SortedEngine::SortedEngine(StepRequest its_request, Sample its_sample, Job& job)
    : StepEngine(std::move(its_request), std::move(its_sample)),
      sorted_(sort(job)),
      design_(edit_sample(), sorted_.rows, job),
      event_(gather(sample().outcomes.event, sorted_.rows, job)),
      risk_(make_risk_table({sorted_.values, event_, design_.weights()})) {
  Warnings& warnings = edit_sample().warnings;
  const bool well_followed =
      !request().form.has_cure() ||
      check_follow_up({sorted_.values, event_, design_.weights()}, risk_, warnings);
  check_ties(risk_, kBreslowTiesBias, warnings);
  const bool is_fixed_at_end =
      ends_in_infinite_jump() || request().form.transformation == Transformation::promotion;
  if (is_fixed_at_end && risk_.size() < 2) {
    fail(Fault::data, "All the events are at time ", risk_.time[0], ", but ", request().name,
         " needs at least two distinct event times. Check the column of times.");
  }
  if (ends_in_infinite_jump()) give_last_events_to_step_before();
  complete(risk_, sorted_.values.back(), well_followed);
}

SortedRows SortedEngine::sort(Job& job) const {
  const Outcomes& outcomes = sample().outcomes;
  SortedRows sorted = sort_rows(sample().rows, outcomes.time.values(), job);
  job.report("Preparing", 0.06, 0.15);
  if (!ends_in_infinite_jump()) return sorted;
  const auto had_event = [&](uint32_t row) { return outcomes.event[row] != 0; };
  const auto last = std::find_if(sorted.rows.rbegin(), sorted.rows.rend(), had_event);
  const auto first = std::ranges::lower_bound(sorted.values, outcomes.time.values()[*last]) -
                     sorted.values.begin();
  std::stable_partition(sorted.rows.begin() + first, last.base(), had_event);
  return sorted;
}

// Those events depend on the baseline just before them. Everyone else still there is cured.
void SortedEngine::give_last_events_to_step_before() {
  marked_event_ = event_;
  finite_risk_ = risk_;
  std::size_t row = risk_.first_row.back();
  for (; row < event_.size() && event_[row] != 0; ++row) marked_event_[row] = kFinalEvent;
  finite_risk_.plateau_row = row;
  for (Buffer<double>* column :
       {&finite_risk_.time, &finite_risk_.events, &finite_risk_.at_risk, &finite_risk_.survival})
    column->pop_back();
  finite_risk_.first_row.pop_back();
}

std::unique_ptr<BaselineLikelihood> SortedEngine::likelihood(const DesignMatrix& columns,
                                                             const Steering& steering,
                                                             bool keep_scores, Job& job) const {
  const bool marked = ends_in_infinite_jump();
  return std::make_unique<StepLikelihood>(
      StepData(request().form, columns, marked ? marked_event_ : event_,
               marked ? finite_risk_ : risk_, job),
      steering, keep_scores, job);
}

FitPoint SortedEngine::start_from_plateau(double plateau) const {
  FitPoint start = start_from_kaplan_meier(request().form, risk_, outline().encoding, plateau);
  if (ends_in_infinite_jump()) start.jumps.pop_back();
  return start;
}

std::optional<FitPoint> SortedEngine::close_start(const Unpenalised& steering, Job& job) const {
  return start_from_thinned_fit(request().form, design_, plain_outcomes(""),
                                ends_in_infinite_jump() ? finite_risk_ : risk_, outline().encoding,
                                steering, job);
}

std::vector<StepBaseline> SortedEngine::blank_baselines() const {
  std::vector<StepBaseline> one(1);
  one[0].times.assign(risk_.time.begin(), risk_.time.end());
  one[0].tail = outline().has_cure() ? Beyond::zero : Beyond::flat;
  return one;
}

void SortedEngine::describe(const Peak& peak, Model& model, Job& /*job*/) const {
  if (!model.has_cure() && request().form.transformation == Transformation::cox)
    model.report.statistics.add_cell("partial_loglik",
                                     partial_log_likelihood(peak.result.value, risk_.events));
}

}  // namespace plateau
