// The list of quantities: what each needs, and how its interval and its average are formed.
#pragma once

#include <string_view>

#include "model/quantity_formulas.hpp"

namespace plateau {

/// What a quantity is a function of, besides the patient.
enum class Argument { none, time, integral_to_time, probability };

/// What it needs to know of the patient's history.
enum class History { none, survived, outcome };

/// What it needs of the model and the options, as bits.
enum Needs : unsigned {
  kNeedsCure = 1,
  kNeedsSmooth = 2,      ///< a latency with a hazard
  kNeedsBackground = 4,  ///< a life table
  kTakesHorizon = 8,
  kTakesDiscount = 16,
};

struct Quantity {
  std::string_view name;
  Group group = Group::all_causes;
  Parts parts = {};
  unsigned needs = 0;
  Argument argument = Argument::none;
  History history = History::none;
  Scale scale = Scale::identity;
  QuantityFormula* value;

  /// Set where the delta method on `scale` does not serve for one patient.
  IntervalFormula* interval = nullptr;

  /// A patient's weight in a cohort's average. Null if an average would not be the cohort's value.
  QuantityFormula* share = nullptr;

  bool has(Needs need) const { return (needs & need) != 0; }
};

extern const Option kQuantity;

/// `name` is a choice of kQuantity, but not auto.
const Quantity& find_quantity(std::string_view name);

/// NaN at both ends if the data do not determine the quantity.
Interval find_interval(const Quantity& quantity, const Curves& curves, const Question& question,
                       double estimate, double z);

}  // namespace plateau
