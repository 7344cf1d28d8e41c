// The options of a parametric model: its knots and its designs.
#pragma once

#include <optional>

#include "distributions/distribution.hpp"
#include "estimators/estimator.hpp"
#include "estimators/named_values.hpp"
#include "numerics/weighted_quantiles.hpp"

namespace plateau {

inline constexpr Option kTimeVarying{.name = "time_varying",
                                     .help =
                                         "For spline and piecewise latency: covariates whose "
                                         "effect changes over time, as a formula."};

inline constexpr Option kDf{.name = "df",
                            .type = OptionType::integer,
                            .default_value = "4",
                            .minimum = 1,
                            .maximum = kMaxParameters - 4,
                            .help =
                                "For spline and piecewise latency: the number of spline terms or "
                                "pieces, placed at quantiles of the event times."};

inline constexpr Option kKnots{.name = "knots",
                               .type = OptionType::numbers,
                               .minimum = 0,
                               .help =
                                   "In place of df: the times of the cuts between pieces, or of "
                                   "all a spline's knots, both boundaries included."};

inline constexpr Option kOddsRate{
    .name = "odds_rate",
    .type = OptionType::number,
    .default_value = "0",
    .minimum = 0,
    .maximum = 100,
    .help = "For monotone_spline latency: 0 gives proportional hazards, and 1 proportional odds."};

/// A family, and how to find its knots once the data are known.
class DistributionSpec {
 public:
  /// `knots`, if there are any, are those of the model being refitted.
  DistributionSpec(std::string_view family, OptionReader& options, std::span<const double> knots);

  /// With the right number of knots, though not yet in their places unless they were given.
  const Distribution& provisional() const { return provisional_; }
  bool needs_data() const { return needs_data_; }

  /// For a monotone spline, `event_times` are all the ends of the rows' intervals.
  Distribution place_knots(std::vector<WeightedValue> event_times, double follow_up) const;

 private:
  bool needs_data_;
  Distribution provisional_;
};

/// Appends a design for each parameter after the latency predictor.
void add_parameter_designs(const Distribution& distribution, Structure structure,
                           OptionReader& options, SampleSpec& spec);

}  // namespace plateau
