#include "numerics/isa.hpp"

namespace plateau {

Isa choose_isa([[maybe_unused]] bool simd) {
#ifdef PLATEAU_HAS_AVX2
  if (simd && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    return Isa::avx2;
  }
#endif
  return Isa::portable;
}

}  // namespace plateau
