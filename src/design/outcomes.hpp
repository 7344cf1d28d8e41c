// What happened to each row of a table.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "design/event_coding.hpp"
#include "support/options.hpp"
#include "table/column_values.hpp"

namespace plateau {

inline constexpr Option kTime{.name = "time",
                              .calls = kFitCall | kPredictCall | kAnalyseCall,
                              .default_value = "time",
                              .help = "Column of times to the event or to censoring."};

inline constexpr Option kEvent{.name = "event",
                               .calls = kFitCall | kPredictCall | kAnalyseCall,
                               .default_value = "event",
                               .help = "Column that says whether the event was seen."};

inline constexpr Option kWeight{
    .name = "weight",
    .calls = kFitCall | kPredictCall | kAnalyseCall,
    .help = "Column of case weights. A weight of 3 counts as three such rows."};

inline constexpr Option kEntry{
    .name = "entry",
    .calls = kFitCall | kAnalyseCall,
    .help =
        "Column of the times at which patients came under observation, or at which rows start."};

inline constexpr Option kTimeUpper{
    .name = "time_upper",
    .calls = kFitCall | kAnalyseCall,
    .help =
        "For interval censoring: the column by which the event had happened, empty if it had not. "
        "Column time is then the last time known to be event-free, and an event column, though "
        "used if present, is not needed."};

inline constexpr Option kCluster{
    .name = "cluster",
    .calls = kFitCall | kAnalyseCall,
    .help =
        "Column that groups correlated rows. Parametric standard errors become sandwich estimates; "
        "other models need option bootstrap. Resampling keeps each group whole."};

inline constexpr Option kId{
    .name = "id",
    .calls = kFitCall | kAnalyseCall,
    .help =
        "Column that names each row's subject. With option entry, a subject's rows are start-stop "
        "rows. Resampling keeps them together."};

inline constexpr Option kStratify{
    .name = "stratify",
    .calls = kFitCall | kAnalyseCall,
    .help = "Column within whose values to resample, such as the event or the centre."};

inline constexpr Option kExpectedHazard{
    .name = "expected_hazard",
    .help = "For relative survival: the column of general-population hazards at each row's time."};

/// The columns that hold the outcome. An empty name means there is no such column.
struct OutcomeSpec {
  std::string time;
  std::string event;
  std::string weight;
  EventCoding coding;
  std::string entry = {};
  std::string upper = {};
  std::string cluster = {};
  std::string id = {};

  std::string expected_hazard = {};
  bool event_is_optional = false;  ///< intervals say by themselves who had the event

  /// Right-censored rows only.
  static OutcomeSpec read(OptionReader& options);

  /// Adds delayed entry, intervals, clusters and expected hazards.
  void read_extensions(OptionReader& options);
};

/// A column in which a gap drops the row. `values` stands in for it if not empty.
struct RequiredColumn {
  const Column* column;
  std::span<const double> values = {};

  bool is_missing(std::size_t row) const {
    return values.empty() ? column->is_missing(row) : std::isnan(values[row]);
  }
};

/// One entry per table row, with NaN for gaps. The table must outlive this.
struct Outcomes {
  ColumnNumbers time;
  Buffer<double> event = {};
  std::optional<ColumnNumbers> weight = {};
  std::optional<ColumnNumbers> entry = {};
  std::optional<ColumnNumbers> upper =
      {};  ///< equal to `time` unless the event lies in an interval
  std::optional<ColumnNumbers> expected_hazard = {};
  const Column* cluster = nullptr;
  const Column* id = nullptr;
  std::vector<RequiredColumn> columns = {};  ///< all that were read

  double weight_of(std::size_t row) const { return weight ? weight->values()[row] : 1; }
  std::string subject_name(std::size_t row) const {
    return concat("subject ", in_quotes(id->cell_text(row)));
  }
};

Outcomes read_outcomes(const Table& table, const OutcomeSpec& spec, Warnings& warnings);

/// The column that `option` names, which must hold finite values that are not negative.
ColumnNumbers non_negative_numbers(const Table& table, std::string_view name, const Option& option);

}  // namespace plateau
