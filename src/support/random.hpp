// Random streams, keyed by seed and number, so that the thread count never changes a draw.
#pragma once

#include <cstdint>

#include "support/options.hpp"

namespace plateau {

inline constexpr Option kSeed{.name = "seed",
                              .type = OptionType::integer,
                              .default_value = "1",
                              .minimum = 0,
                              .maximum = 9e15,
                              .help = "Seed for anything random."};

}  // namespace plateau
