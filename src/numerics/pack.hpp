// SIMD vectors of doubles that read like doubles. Only *.simd.cpp files include this.
#pragma once

#define HWY_COMPILE_ONLY_STATIC
#ifdef PLATEAU_COMPILING_AVX2
#define HWY_BASELINE_TARGETS (HWY_AVX2 | HWY_SCALAR)
#endif
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)  // no fixed size

#include <hwy/highway.h>
// The maths header must follow highway.h.
#include <hwy/contrib/math/math-inl.h>

#include <array>
#include <cstddef>
#include <limits>

#include "numerics/scalar.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

namespace hn = hwy::HWY_NAMESPACE;

using VectorTag = hn::ScalableTag<double>;
using Vector = hn::Vec<VectorTag>;
inline constexpr std::size_t kVectorLanes = hn::MaxLanes(VectorTag());

template <std::size_t Registers>
struct MaskOf {
  std::array<hn::Mask<VectorTag>, Registers> parts;
};

/// Applies `function` to matching registers of packs or masks.
template <class Result, class Function, class... Operands>
[[gnu::always_inline]] inline Result each_register(Function function, const Operands&... operands) {
  Result result;
#pragma GCC unroll 4
  for (std::size_t r = 0; r < result.parts.size(); ++r)
    result.parts[r] = function(operands.parts[r]...);
  return result;
}

template <std::size_t Registers>
struct PackOf {
  using Mask = MaskOf<Registers>;
  static constexpr std::size_t kLanes = Registers * kVectorLanes;

  std::array<Vector, Registers> parts;

  PackOf() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): constants mix with packs as they do with doubles
  PackOf(double value)
      : PackOf(each_register<PackOf>([value] { return hn::Set(VectorTag(), value); })) {}

  static PackOf load(const double* source) {
    PackOf pack;
    for (std::size_t r = 0; r < Registers; ++r)
      pack.parts[r] = hn::LoadU(VectorTag(), source + r * kVectorLanes);
    return pack;
  }

  void store(double* target) const {
    for (std::size_t r = 0; r < Registers; ++r)
      hn::StoreU(parts[r], VectorTag(), target + r * kVectorLanes);
  }

  /// Reads at most `count` values; lanes past them are `filler`.
  static PackOf load(const double* source, std::size_t count, double filler = 0) {
    if (count >= kLanes) [[likely]] {
      return load(source);
    }
    return load(padded(source, count, filler).data());
  }

  void store(double* target, std::size_t count) const {
    if (count >= kLanes) [[likely]] {
      store(target);
      return;
    }
    std::array<double, kLanes> lanes;
    store(lanes.data());
    for (std::size_t i = 0; i < count; ++i) target[i] = lanes[i];
  }

 private:
  [[gnu::noinline]] static std::array<double, kLanes> padded(const double* source,
                                                             std::size_t count, double filler) {
    std::array<double, kLanes> lanes;
    for (std::size_t i = 0; i < kLanes; ++i) lanes[i] = i < count ? source[i] : filler;
    return lanes;
  }
};

/// One register: for loops that keep their own sums in the others.
using NarrowPack = PackOf<1>;

/// For formulas. An exp or a log is a long chain of dependent steps, so several run side by side.
using Pack = PackOf<kVectorLanes == 1 ? 1 : 2>;
using Mask = Pack::Mask;
inline constexpr std::size_t kLanes = Pack::kLanes;

#define PLATEAU_LANEWISE(Result, name, Operand, operation)                                  \
  inline Result name(Operand a, Operand b) {                                                \
    return each_register<Result>([](auto x, auto y) { return hn::operation(x, y); }, a, b); \
  }
PLATEAU_LANEWISE(Pack, operator+, Pack, Add)
PLATEAU_LANEWISE(Pack, operator-, Pack, Sub)
PLATEAU_LANEWISE(Pack, operator*, Pack, Mul)
PLATEAU_LANEWISE(Pack, operator/, Pack, Div)
PLATEAU_LANEWISE(Pack, min, Pack, Min)
PLATEAU_LANEWISE(Pack, max, Pack, Max)
PLATEAU_LANEWISE(Mask, operator<, Pack, Lt)
PLATEAU_LANEWISE(Mask, operator>, Pack, Gt)
PLATEAU_LANEWISE(Mask, operator==, Pack, Eq)
PLATEAU_LANEWISE(Mask, operator&&, Mask, And)
PLATEAU_LANEWISE(Mask, operator||, Mask, Or)
#undef PLATEAU_LANEWISE

inline Pack operator-(Pack a) {
  return each_register<Pack>([](Vector x) { return hn::Neg(x); }, a);
}
inline Pack abs(Pack a) {
  return each_register<Pack>([](Vector x) { return hn::Abs(x); }, a);
}
inline Pack sqrt(Pack a) {
  return each_register<Pack>([](Vector x) { return hn::Sqrt(x); }, a);
}
inline Mask operator!(Mask a) {
  return each_register<Mask>([](auto x) { return hn::Not(x); }, a);
}

inline Pack select(Mask condition, Pack yes, Pack no) {
  return each_register<Pack>([](auto c, Vector x, Vector y) { return hn::IfThenElse(c, x, y); },
                             condition, yes, no);
}

inline bool any(Mask a) {
  hn::Mask<VectorTag> either = a.parts[0];
  for (const auto& part : a.parts) either = hn::Or(either, part);
  return !hn::AllFalse(VectorTag(), either);
}

/// sum + a * b.
inline NarrowPack multiply_add(NarrowPack a, NarrowPack b, NarrowPack sum) {
  return each_register<NarrowPack>([](Vector x, Vector y, Vector z) { return hn::MulAdd(x, y, z); },
                                   a, b, sum);
}

template <std::size_t Registers>
double sum_of_lanes(PackOf<Registers> a) {
  for (std::size_t r = 1; r < Registers; ++r) a.parts[0] = hn::Add(a.parts[0], a.parts[r]);
  return hn::GetLane(hn::SumOfLanes(VectorTag(), a.parts[0]));
}

inline double max_of_lanes(Pack a) {
  for (const Vector& part : a.parts) a.parts[0] = hn::Max(a.parts[0], part);
  return hn::GetLane(hn::MaxOfLanes(VectorTag(), a.parts[0]));
}

[[gnu::noinline]] inline Pack each_lane(Pack x, double (*function)(double)) {
  std::array<double, kLanes> lanes;
  x.store(lanes.data());
  for (double& lane : lanes) lane = function(lane);
  return Pack::load(lanes.data());
}

// Outside its stated ranges Highway returns plausible wrong numbers, so those packs go to std.

inline constexpr double kLargestExponent = 706;
inline constexpr double kLargestDouble = std::numeric_limits<double>::max();

inline Pack exp(Pack x) {
  if (any(!(x < kLargestExponent))) return each_lane(x, std::exp);
  return each_register<Pack>([](Vector v) { return hn::Exp(VectorTag(), v); }, x);
}

inline Pack expm1(Pack x) {
  if (any(!(x < kLargestExponent))) return each_lane(x, std::expm1);
  return each_register<Pack>([](Vector v) { return hn::Expm1(VectorTag(), v); },
                             max(x, -kLargestExponent));
}

inline Pack log(Pack x) {
  if (any(!(x > std::numeric_limits<double>::min() && x < kLargestDouble)))
    return each_lane(x, std::log);
  return each_register<Pack>([](Vector v) { return hn::Log(VectorTag(), v); }, x);
}

inline Pack log1p(Pack x) {
  if (any(!(x > -1.0 && x < kLargestDouble))) return each_lane(x, std::log1p);
  return each_register<Pack>([](Vector v) { return hn::Log1p(VectorTag(), v); }, x);
}

PLATEAU_ISA_END
}  // namespace plateau
