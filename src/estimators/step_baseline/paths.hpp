// Start-stop rows as the likelihood sees them.
//
// A path is an unbroken run of a subject's rows. It adds log S(a, H), or the log density, where H
// sums the rows' hazards from time 0: the first row's covariates stand for the time before it. A
// path that starts late is divided by its survival at entry, which is one more path, of one row
// and of negative weight. After a gap, a subject enters afresh.
#pragma once

#include "design/design_matrix.hpp"
#include "design/spells.hpp"
#include "nonparametric/risk_table.hpp"

namespace plateau {

struct Stratum {
  RiskTable risk;
  std::size_t first_step = 0;
  std::string name = {};
};

/// Row p is the last of path p, and the paths' earlier rows follow those.
struct Paths {
  static constexpr uint32_t kNoRow = UINT32_MAX;

  Paths() = default;

  /// With `zero_tail`, a path that outlasts its stratum's last event is known to be cured.
  /// `stratum_input` is the position among the sample's inputs of the stratum, if there is one.
  Paths(const Sample& sample, std::optional<std::size_t> stratum_input, bool zero_tail, Job& job);

  std::size_t count() const { return weight.size(); }
  std::size_t step_count() const { return step_events.size(); }

  /// Lets each baseline grow as this power of time after its last step.
  void extend_tails(double power);

  /// Gives each row its subject's value of a column.
  void pool(IncidenceRow rule, std::span<double> values) const;

  // By path: first those that leave follow-up, then the entries, then the cured of either kind.
  Range exits;
  Range entries;
  Range cured;
  Buffer<double> weight;
  Buffer<double> event;

  // By row.
  Buffer<uint32_t> table_row;
  Buffer<uint32_t> path;
  Buffer<uint32_t> earlier;  ///< the row before it on its path, or kNoRow
  Buffer<uint32_t> step;     ///< the last by its end; step_count() if there is none, where L is 0
  Buffer<double> end;
  Buffer<double> stretch;  ///< L at its end, over L at its step
  Buffer<double> length;   ///< 0 for an entry
  Buffer<uint32_t> subject;
  Buffer<uint32_t> stratum;

  // By subject.
  Buffer<uint32_t> first_row;
  Buffer<uint32_t> last_row;

  // By step, through the strata in turn.
  Buffer<double> step_events;
  std::vector<Stratum> strata;

  RiskTable pooled;
  Warnings follow_up_warnings;  ///< of the first stratum that has any
};

}  // namespace plateau
