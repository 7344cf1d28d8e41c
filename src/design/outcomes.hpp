// What happened to each row of a table: its time, event flag and weight.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "design/event_coding.hpp"
#include "support/options.hpp"
#include "table/column_values.hpp"

namespace plateau {

inline constexpr Option kTime{.name = "time",
                              .calls = kFitCall | kPredictCall,
                              .default_value = "time",
                              .help = "Column of times to the event or to censoring."};

inline constexpr Option kEvent{.name = "event",
                               .calls = kFitCall | kPredictCall,
                               .default_value = "event",
                               .help = "Column that says whether the event was seen."};

inline constexpr Option kWeight{
    .name = "weight", .help = "Column of case weights. A weight of 3 counts as three such rows."};

inline constexpr Option kEntry{.name = "entry",
                               .help = "Column of delayed-entry times. The Cox models refuse it."};

/// The columns that hold the outcome. An empty name means there is no such column.
struct OutcomeSpec {
  std::string time;
  std::string event;
  std::string weight;
  EventCoding coding;

  static OutcomeSpec read(OptionReader& options);
};

/// One entry per table row, with NaN for gaps. The table must outlive this.
struct Outcomes {
  ColumnNumbers time;
  Buffer<double> event;
  std::optional<ColumnNumbers> weight;
  std::vector<const Column*> columns;  ///< all that were read

  double weight_of(std::size_t row) const { return weight ? weight->values()[row] : 1; }
};

Outcomes read_outcomes(const Table& table, const OutcomeSpec& spec, Warnings& warnings);

}  // namespace plateau
