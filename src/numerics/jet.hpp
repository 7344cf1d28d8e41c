// Second-order automatic differentiation: a value with its gradient and Hessian in N variables.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include "numerics/scalar.hpp"

namespace plateau {

/// Where entry (i, j), j <= i, of a symmetric matrix sits in its packed lower triangle.
constexpr std::size_t pair_index(std::size_t i, std::size_t j) { return i * (i + 1) / 2 + j; }

PLATEAU_ISA_BEGIN

/// A function of one variable at a point.
template <class T>
struct Taylor {
  T value;
  T slope;
  T bend;
};

/// T is double or Pack.
template <class T, std::size_t N>
struct Jet {
  T value;
  std::array<T, N> gradient;
  std::array<T, pair_index(N, 0)> hessian;

  /// Builds a jet from a rule for each entry: slope(i) and bend(i, j, packed index).
  template <class Slope, class Bend>
  static Jet from(T value, Slope slope, Bend bend) {
    Jet result;
    result.value = value;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < N; ++i) {
      result.gradient[i] = slope(i);
#pragma GCC unroll 8
      for (std::size_t j = 0; j <= i; ++j) {
        result.hessian[pair_index(i, j)] = bend(i, j, pair_index(i, j));
      }
    }
    return result;
  }

  /// The function f of variable `index` alone.
  static Jet of(std::size_t index, const Taylor<T>& f) {
    return from(
        f.value, [&](std::size_t i) { return i == index ? f.slope : T(0.0); },
        [&](std::size_t i, std::size_t j, std::size_t) {
          return i == index && j == index ? f.bend : T(0.0);
        });
  }

  static Jet variable(std::size_t index, T value) { return of(index, {value, 1.0, 0.0}); }
  static Jet constant(T value) { return of(N, {value, 0.0, 0.0}); }
};

/// Applies `function` to matching entries of jets: right for any linear operation.
template <class Function, class T, std::size_t N, class... More>
Jet<T, N> entrywise(Function function, const Jet<T, N>& x, const More&... more) {
  return Jet<T, N>::from(
      function(x.value, more.value...),
      [&](std::size_t i) { return function(x.gradient[i], more.gradient[i]...); },
      [&](std::size_t, std::size_t, std::size_t k) {
        return function(x.hessian[k], more.hessian[k]...);
      });
}

/// f(x), given f and its derivatives at x.value.
template <class T, std::size_t N>
Jet<T, N> chain(const Jet<T, N>& x, const std::type_identity_t<Taylor<T>>& f) {
  return Jet<T, N>::from(
      f.value, [&](std::size_t i) { return f.slope * x.gradient[i]; },
      [&](std::size_t i, std::size_t j, std::size_t k) {
        return f.slope * x.hessian[k] + f.bend * x.gradient[i] * x.gradient[j];
      });
}

template <class T, std::size_t N>
Jet<T, N> operator+(const Jet<T, N>& x, const Jet<T, N>& y) {
  return entrywise([](T a, T b) { return a + b; }, x, y);
}

template <class T, std::size_t N>
Jet<T, N> operator-(const Jet<T, N>& x, const Jet<T, N>& y) {
  return entrywise([](T a, T b) { return a - b; }, x, y);
}

template <class T, std::size_t N>
Jet<T, N> operator-(const Jet<T, N>& x) {
  return entrywise([](T a) { return -a; }, x);
}

template <class T, std::size_t N>
Jet<T, N> operator*(const Jet<T, N>& x, const Jet<T, N>& y) {
  return Jet<T, N>::from(
      x.value * y.value,
      [&](std::size_t i) { return x.value * y.gradient[i] + y.value * x.gradient[i]; },
      [&](std::size_t i, std::size_t j, std::size_t k) {
        return x.value * y.hessian[k] + y.value * x.hessian[k] + x.gradient[i] * y.gradient[j] +
               x.gradient[j] * y.gradient[i];
      });
}

template <class Condition, class T, std::size_t N>
Jet<T, N> select(Condition condition, const Jet<T, N>& yes, const Jet<T, N>& no) {
  return entrywise([&](T a, T b) { return select(condition, a, b); }, yes, no);
}

/// log(e^x + e^y). Its Hessian is the average of theirs plus a convex term for not knowing which of
/// the two applies; `damping` takes away that share of the convex term.
template <class T, std::size_t N>
Jet<T, N> log_add(const Jet<T, N>& x, const Jet<T, N>& y, double damping = 0) {
  const auto x_is_larger = x.value > y.value;
  const T ratio = exp(-abs(x.value - y.value));
  const T major = 1.0 / (1.0 + ratio);
  const T minor = ratio * major;
  const T x_share = select(x_is_larger, major, minor);
  const T y_share = select(x_is_larger, minor, major);
  const T doubt = (1 - damping) * major * minor;
  return Jet<T, N>::from(
      max(x.value, y.value) + log1p(ratio),
      [&](std::size_t i) { return x_share * x.gradient[i] + y_share * y.gradient[i]; },
      [&](std::size_t i, std::size_t j, std::size_t k) {
        return x_share * x.hessian[k] + y_share * y.hessian[k] +
               doubt * (x.gradient[i] - y.gradient[i]) * (x.gradient[j] - y.gradient[j]);
      });
}

PLATEAU_ISA_END
}  // namespace plateau
