// Whether hazard ratios among the uncured stay the same over time.
#pragma once

#include "evaluation/analysis.hpp"

namespace plateau {

/// Grambsch and Therneau's score test of a trend in each term's log hazard ratio, and in all
/// together. It is made on a Cox fit of the model's terms, with each patient at risk in proportion
/// to their chance of being uncured. Taking those chances as known makes it conservative.
Table proportional_hazards_test(Analysis& analysis);

}  // namespace plateau
