// The outcomes of a parametric fit, in order of time.
#pragma once

#include <optional>

#include "design/background.hpp"
#include "design/design_matrix.hpp"

namespace plateau {

/// An array is empty if no row needs it. ParametricRows says what each holds.
struct ParametricOutcomes {
  Buffer<double> time;
  Buffer<double> event = {};
  Buffer<double> upper = {};
  Buffer<double> entry = {};
  Buffer<double> expected = {};

  ParametricOutcomes select(std::span<const uint32_t> rows, Job& job) const;

  /// A row's time or, for an event in an interval, its middle.
  double middle(std::size_t row) const {
    return upper.empty() ? time[row] : (time[row] + upper[row]) / 2;
  }
};

/// Where the general population's mortality comes from, if the fit is of relative survival.
struct ExpectedSource {
  std::shared_ptr<const LifeTable> table;
  std::optional<Background> background;
  std::optional<DailyRate> column_unit;
  double days_per_time = 1;
  double multiplier = 1;

  /// `fitted` is the life table of a model, which option life_table replaces.
  static ExpectedSource read(OptionReader& options,
                             std::shared_ptr<const LifeTable> fitted = nullptr);
  std::vector<std::string> column_names() const;
};

struct OrderedSample {
  Buffer<uint32_t> rows;
  ParametricOutcomes outcomes;
  double expected_deaths = kMissing;
  Warnings warnings = {};
};

/// Refuses events at time 0, which have no density.
OrderedSample order_sample(const Table& table, const Sample& sample, const ExpectedSource& source,
                           Job& job);

/// Warns if the expected deaths are out of all proportion to those seen.
void check_expected_deaths(double expected, double observed, Warnings& warnings);

}  // namespace plateau
