// Random streams, keyed by seed and number, so that the thread count never changes a draw.
#pragma once

#include <cstdint>

#include "support/options.hpp"

namespace plateau {

inline constexpr Option kSeed{
    .name = "seed",
    .type = OptionType::integer,
    .calls = kFitCall | kSimulateCall | kDrawCall | kAnalyseCall | kDesignCall,
    .default_value = "1",
    .minimum = 0,
    .maximum = 9e15,
    .help = "Seed for anything random."};

class RandomStream {
 public:
  RandomStream(double seed, uint64_t stream)
      : seed_(static_cast<uint64_t>(seed)), stream_(stream) {}

  /// Strictly between 0 and 1.
  double uniform();

 private:
  uint64_t seed_;
  uint64_t stream_;
  uint32_t drawn_ = 0;
};

}  // namespace plateau
