#include "support/random.hpp"

#include <Random123/philox.h>

namespace plateau {

double RandomStream::uniform() {
  const auto low = [](uint64_t x) { return static_cast<uint32_t>(x); };
  const auto high = [](uint64_t x) { return static_cast<uint32_t>(x >> 32U); };
  const auto bits =
      r123::Philox4x32()({{low(stream_), high(stream_), drawn_++, 0}}, {{low(seed_), high(seed_)}});
  const uint64_t word = (uint64_t{bits[0]} << 32U) | bits[1];
  return (static_cast<double>(word >> 12U) + 0.5) * 0x1p-52;
}

}  // namespace plateau
