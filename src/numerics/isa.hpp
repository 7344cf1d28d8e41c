// Run-time choice of instruction set.
//
// A file named *.simd.cpp is compiled once per instruction set. Code between PLATEAU_ISA_BEGIN and
// PLATEAU_ISA_END lands in a namespace of that set and may use its instructions; everything else,
// the standard library included, stays portable, so the linker cannot mix the two up.
#pragma once

namespace plateau {

enum class Isa { portable, avx2 };

/// The best set this processor runs, or the portable one if `simd` is off.
Isa choose_isa(bool simd);

}  // namespace plateau

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): `function` names a template
#ifdef PLATEAU_COMPILING_AVX2
#define PLATEAU_THIS_ISA Isa::avx2
#ifdef __clang__
#define PLATEAU_ISA_BEGIN inline namespace avx2 { _Pragma("clang attribute push(__attribute__((target(\"avx2,fma,bmi,bmi2,f16c,pclmul,aes\"))), apply_to = function)")
#define PLATEAU_ISA_END _Pragma("clang attribute pop") }
#else
#define PLATEAU_ISA_BEGIN inline namespace avx2 { _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,fma,bmi,bmi2,f16c,pclmul,aes\")")
#define PLATEAU_ISA_END _Pragma("GCC pop_options") }
#endif
#else
#define PLATEAU_THIS_ISA Isa::portable
#define PLATEAU_ISA_BEGIN inline namespace portable {
#define PLATEAU_ISA_END }
#endif

/// The specialisation of a function template over Isa that suits `isa`.
#ifdef PLATEAU_HAS_AVX2
#define PLATEAU_DISPATCH(isa, function) ((isa) == Isa::avx2 ? function<Isa::avx2> : function<Isa::portable>)
#else
#define PLATEAU_DISPATCH(isa, function) (static_cast<void>(isa), *&function<Isa::portable>)
#endif
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
