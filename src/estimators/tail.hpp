// What a baseline that is left to the data does after the last event.
#pragma once

#include <array>

#include "support/options.hpp"

namespace plateau {

enum class Tail { automatic, zero, last_event, exponential, weibull };
inline constexpr std::array<std::string_view, 5> kTailNames{"auto", "zero", "last_event",
                                                            "exponential", "weibull"};
inline constexpr Option kTail{
    .name = "tail",
    .type = OptionType::choice,
    .default_value = "auto",
    .choices = kTailNames,
    .help =
        "How a step baseline or a monotone spline ends: with Su 0 after the last event (zero) or "
        "at it (last_event), or with a smooth tail. auto is zero, but last_event for a non-mixture "
        "with latency covariates, and level for a monotone spline with given knots."};

}  // namespace plateau
