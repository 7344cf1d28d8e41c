// Everything that can be predicted, each written once against Curves.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "model/curves.hpp"
#include "model/intervals.hpp"

namespace plateau {

/// The point at which a quantity is asked for.
struct Question {
  Moment at = {};
  std::span<const WeightedMoment> rule = {};  ///< for integrating from 0 to `at`
  double probability = 0;
  Moment survived = {};
  bool had_event = false;
};

/// What a quantity is a function of, besides the patient.
enum class Argument { none, time, integral_to_time, probability };

/// What it needs to know of the patient's history.
enum class History { none, survived, outcome };

struct Quantity {
  std::string_view name;
  Parts parts = {};
  bool needs_cure = false;
  Argument argument = Argument::none;
  History history = History::none;
  Scale scale = Scale::identity;

  /// The value; adds its derivatives to `slope`.
  double (*value)(const Curves& curves, const Question& question, Slope slope);

  /// Set where the delta method on `scale` does not serve.
  Interval (*interval)(const Curves& curves, const Question& question, double z) = nullptr;
};

inline constexpr std::array<std::string_view, 16> kQuantityNames{"auto",
                                                                 "cure",
                                                                 "uncured",
                                                                 "incidence_predictor",
                                                                 "latency_predictor",
                                                                 "posterior_uncured",
                                                                 "survival",
                                                                 "uncured_survival",
                                                                 "cumulative_hazard",
                                                                 "uncured_cumulative_hazard",
                                                                 "quantile",
                                                                 "uncured_quantile",
                                                                 "rmst",
                                                                 "uncured_rmst",
                                                                 "conditional_cure",
                                                                 "conditional_survival"};

inline constexpr Option kQuantity{
    .name = "quantity",
    .type = OptionType::choice,
    .calls = kPredictCall,
    .default_value = "auto",
    .choices = kQuantityNames,
    .help = "What to predict. auto means survival if times are given, and cure otherwise."};

/// `name` is one of kQuantityNames, but not auto.
const Quantity& find_quantity(std::string_view name);

/// NaN at both ends if the data do not determine the quantity.
Interval find_interval(const Quantity& quantity, const Curves& curves, const Question& question,
                       double estimate, double z);

}  // namespace plateau
