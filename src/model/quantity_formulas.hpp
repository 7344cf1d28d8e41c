// Everything that can be predicted, each written once against Curves.
#pragma once

#include <span>

#include "model/curves.hpp"
#include "model/intervals.hpp"

namespace plateau {

/// The point at which a quantity is asked for.
struct Question {
  Group group = Group::all_causes;
  Moment at = {};
  std::span<const WeightedMoment> rule = {};  ///< for a stepped latency: integrates from 0 to `at`
  double probability = 0;
  Moment survived = {};
  bool had_event = false;
  double horizon = kInfinity;
  double discount_rate = 0;  ///< per unit of time
  double years_per_unit = 1;
};

/// Gives a quantity's value, and adds its derivatives to the slope.
using QuantityFormula = double(const Curves& curves, const Question& question, Slope slope);
using IntervalFormula = Interval(const Curves& curves, const Question& question, double z);

namespace formulas {

QuantityFormula cure;
QuantityFormula uncured;
QuantityFormula incidence_predictor;
QuantityFormula latency_predictor;
QuantityFormula conditional_cure;
QuantityFormula posterior_uncured;
QuantityFormula survival;
QuantityFormula conditional_survival;
QuantityFormula cumulative_hazard;
QuantityFormula hazard;
QuantityFormula density;
QuantityFormula quantile;
QuantityFormula time_to_cure;
QuantityFormula restricted_mean;
QuantityFormula life_years;
QuantityFormula mean_residual_life;
QuantityFormula loss_of_lifetime;
QuantityFormula crude_disease;
QuantityFormula crude_other;
QuantityFormula disease_death_after;

/// The share of a cohort that a patient stands for in the average of some quantity.
QuantityFormula everyone;
QuantityFormula alive;
QuantityFormula survived;
QuantityFormula uncured_share;
QuantityFormula uncured_and_alive;

IntervalFormula cure_interval;
IntervalFormula uncured_interval;
IntervalFormula restricted_mean_interval;
IntervalFormula quantile_interval;

}  // namespace formulas
}  // namespace plateau
