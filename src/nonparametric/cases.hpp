// The rows of a table that have a whole outcome, in order of time.
#pragma once

#include <algorithm>

#include "design/outcomes.hpp"
#include "support/job.hpp"

namespace plateau {

inline constexpr Option kBy{.name = "by",
                            .calls = kPredictCall | kAnalyseCall,
                            .help = "Give a curve, or an analysis, for each value of this column."};

/// At a tied time, events come before censorings.
struct Cases {
  Buffer<uint32_t> rows = {};  ///< of the table
  Buffer<double> time = {};
  Buffer<double> event = {};
  Buffer<double> weight = {};    ///< above 0
  Buffer<double> entry = {};     ///< empty without delayed entry
  Buffer<int32_t> unit = {};     ///< the cluster or else the subject; empty if each row is its own
  Buffer<int32_t> subject = {};  ///< empty unless the rows are start-stop
  std::size_t dropped = 0;
  bool has_intervals = false;  ///< if so, `time` is only where an event's interval starts

  std::size_t size() const { return rows.size(); }
  double total_weight() const;
  double entry_of(std::size_t i) const { return entry.empty() ? 0 : entry[i]; }

  /// How many cases have a time up to `at`.
  std::size_t count_through(double at) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(time, at) - time.begin());
  }

  /// From 0 to size() - 1.
  Buffer<uint32_t> positions() const;

  /// `positions` must be in order of time.
  Cases select(std::span<const uint32_t> positions) const;

  /// A case for each unbroken run of a subject's rows, with the row that opens it.
  Cases joined() const;

  /// Like weights_by_row(), but only for each subject's first row.
  Buffer<double> weights_of_first_rows(std::size_t row_count) const;

  /// Each of a table's rows' weight; 0 for those that are not among the cases.
  Buffer<double> weights_by_row(std::size_t row_count) const;

  /// Each of a table's rows' position among the cases, or kNotACase.
  Buffer<uint32_t> positions_by_row(std::size_t row_count) const;
  static constexpr uint32_t kNotACase = UINT32_MAX;

  /// The distinct event times up to `latest`, thinned evenly by rank to at most `most`.
  std::vector<double> event_times(std::size_t most, double latest = kInfinity) const;

  /// Fails if the times of events are known only as intervals.
  void require_exact_times(std::string_view user) const;
};

Cases read_cases(const Table& table, OptionReader& options, Job& job);

struct CaseGroup {
  std::string name;
  Buffer<uint32_t> positions;  ///< among the cases that were split
  Cases cases;                 ///< joined, so that start-stop rows count as patients
};

/// A group for each value of column `by`, in sorted order, leaving out gaps. Without a column there
/// is one group, named "all".
std::vector<CaseGroup> split_cases(const Cases& cases, const Table& table, std::string_view by);

}  // namespace plateau
