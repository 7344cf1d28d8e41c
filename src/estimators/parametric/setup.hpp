// The options of a parametric model: its knots, its designs, and values given by name.
#pragma once

#include <optional>

#include "distributions/distribution.hpp"
#include "estimators/estimator.hpp"
#include "model/coefficients.hpp"
#include "numerics/weighted_quantiles.hpp"

namespace plateau {

inline constexpr Option kAncillary{
    .name = "ancillary",
    .help = "Covariates on a distribution's other parameters, as in \"shape = arm; Q = age\"."};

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

inline constexpr Option kFixed{
    .name = "fixed",
    .help =
        "Parameters to hold at given values, as in \"cure = 0.2, shape = 1, latency:arm = 0\"."};

inline constexpr Option kStart{
    .name = "start", .help = "Starting values, written as for fixed. A fit does not need them."};

/// A family, and how to find its knots once the data are known.
class DistributionSpec {
 public:
  DistributionSpec(std::string_view family, OptionReader& options);

  /// With the right number of knots, though not yet in their places unless they were given.
  const Distribution& provisional() const { return provisional_; }
  bool needs_data() const { return needs_data_; }

  Distribution place_knots(std::vector<WeightedValue> event_times, double follow_up) const;

 private:
  bool needs_data_;
  Distribution provisional_;
};

/// Appends a design for each parameter after the latency predictor.
void add_parameter_designs(const Distribution& distribution, Structure structure,
                           OptionReader& options, SampleSpec& spec);

/// Reads "name = value, ..." against the model's coefficients.
CoefficientValues parse_coefficient_values(const Option& option, std::string_view text,
                                           const Model& model);

}  // namespace plateau
