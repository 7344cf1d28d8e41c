// Pack: a SIMD vector of doubles that reads like a double. Only *.simd.cpp files include this.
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

using PackTag = hn::ScalableTag<double>;
inline constexpr std::size_t kLanes = hn::MaxLanes(PackTag());

struct Mask {
  hn::Mask<PackTag> raw;
};

struct Pack {
  hn::Vec<PackTag> raw;

  Pack() = default;
  explicit Pack(hn::Vec<PackTag> lanes) : raw(lanes) {}
  // NOLINTNEXTLINE(google-explicit-constructor): constants mix with packs as they do with doubles
  Pack(double value) : raw(hn::Set(PackTag(), value)) {}

  static Pack load(const double* source) { return Pack(hn::LoadU(PackTag(), source)); }
  void store(double* target) const { hn::StoreU(raw, PackTag(), target); }

  /// Reads at most `count` values; lanes past them are `filler`.
  static Pack load(const double* source, std::size_t count, double filler = 0) {
    if (count >= kLanes) [[likely]] {
      return load(source);
    }
    std::array<double, kLanes> lanes{};
    for (std::size_t i = 0; i < kLanes; ++i) lanes[i] = i < count ? source[i] : filler;
    return load(lanes.data());
  }

  void store(double* target, std::size_t count) const {
    if (count >= kLanes) [[likely]] {
      store(target);
      return;
    }
    std::array<double, kLanes> lanes{};
    store(lanes.data());
    for (std::size_t i = 0; i < count; ++i) target[i] = lanes[i];
  }
};

inline Pack operator+(Pack a, Pack b) { return Pack(hn::Add(a.raw, b.raw)); }
inline Pack operator-(Pack a, Pack b) { return Pack(hn::Sub(a.raw, b.raw)); }
inline Pack operator*(Pack a, Pack b) { return Pack(hn::Mul(a.raw, b.raw)); }
inline Pack operator/(Pack a, Pack b) { return Pack(hn::Div(a.raw, b.raw)); }
inline Pack operator-(Pack a) { return Pack(hn::Neg(a.raw)); }

inline Mask operator<(Pack a, Pack b) { return {hn::Lt(a.raw, b.raw)}; }
inline Mask operator>(Pack a, Pack b) { return {hn::Gt(a.raw, b.raw)}; }
inline Mask operator==(Pack a, Pack b) { return {hn::Eq(a.raw, b.raw)}; }
inline Mask operator&&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
inline Mask operator||(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
inline Mask operator!(Mask a) { return {hn::Not(a.raw)}; }
inline bool any(Mask a) { return !hn::AllFalse(PackTag(), a.raw); }

inline Pack select(Mask condition, Pack yes, Pack no) {
  return Pack(hn::IfThenElse(condition.raw, yes.raw, no.raw));
}
inline Pack min(Pack a, Pack b) { return Pack(hn::Min(a.raw, b.raw)); }
inline Pack max(Pack a, Pack b) { return Pack(hn::Max(a.raw, b.raw)); }
inline Pack abs(Pack a) { return Pack(hn::Abs(a.raw)); }
inline Pack sqrt(Pack a) { return Pack(hn::Sqrt(a.raw)); }
inline double sum_of_lanes(Pack a) { return hn::GetLane(hn::SumOfLanes(PackTag(), a.raw)); }
inline double max_of_lanes(Pack a) { return hn::GetLane(hn::MaxOfLanes(PackTag(), a.raw)); }

template <class Function>
[[gnu::noinline]] Pack each_lane(Pack x, Function function) {
  std::array<double, kLanes> lanes{};
  x.store(lanes.data());
  for (double& lane : lanes) lane = function(lane);
  return Pack::load(lanes.data());
}

// Outside its stated ranges Highway returns plausible wrong numbers, so those packs go to std.

inline constexpr double kLargestExponent = 706;
inline constexpr double kLargestDouble = std::numeric_limits<double>::max();

inline Pack exp(Pack x) {
  if (any(!(x < kLargestExponent))) [[unlikely]] {
    return each_lane(x, [](double lane) { return std::exp(lane); });
  }
  return Pack(hn::Exp(PackTag(), x.raw));
}

inline Pack expm1(Pack x) {
  if (any(!(x < kLargestExponent))) [[unlikely]] {
    return each_lane(x, [](double lane) { return std::expm1(lane); });
  }
  return Pack(hn::Expm1(PackTag(), max(x, -kLargestExponent).raw));
}

inline Pack log(Pack x) {
  if (any(!(x > std::numeric_limits<double>::min() && x < kLargestDouble))) [[unlikely]] {
    return each_lane(x, [](double lane) { return std::log(lane); });
  }
  return Pack(hn::Log(PackTag(), x.raw));
}

inline Pack log1p(Pack x) {
  if (any(!(x > -1.0 && x < kLargestDouble))) [[unlikely]] {
    return each_lane(x, [](double lane) { return std::log1p(lane); });
  }
  return Pack(hn::Log1p(PackTag(), x.raw));
}

PLATEAU_ISA_END
}  // namespace plateau
