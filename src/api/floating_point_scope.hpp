// A host may trap on overflow and NaN, as Fortran programs often do, while a fit meets both in the
// normal course of things.
#pragma once

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace plateau {

/// Lifts the traps, and restores the host's state afterwards.
class FloatingPointScope {
 public:
  FloatingPointScope() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
#ifdef __x86_64__
    _mm_setcsr(_MM_MASK_MASK);  // MinGW resets only the x87 unit
#endif
  }
  ~FloatingPointScope() { std::fesetenv(&saved_); }
  FloatingPointScope(const FloatingPointScope&) = delete;
  FloatingPointScope& operator=(const FloatingPointScope&) = delete;

  /// Far cheaper than a scope, which would double the time to score a patient.
  static bool is_needed() {
#ifdef __x86_64__
    return (_mm_getcsr() & _MM_MASK_MASK) != _MM_MASK_MASK;
#elif defined(__GLIBC__)
    return fegetexcept() > 0;
#else
    return true;
#endif
  }

 private:
  std::fenv_t saved_{};
};

}  // namespace plateau
