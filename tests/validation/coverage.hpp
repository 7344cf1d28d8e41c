// How often 95% intervals hold the truth, for data that follow the model.
#pragma once

#include <array>

#include "validation/random_trial.hpp"

namespace validation {

/// The shares for: the incidence slope, the latency slope, and a treated patient's cure probability
/// and survival. A trial with no interval counts as a miss.
std::array<double, 4> coverage(const Settings& model, std::size_t trials);

}  // namespace validation
