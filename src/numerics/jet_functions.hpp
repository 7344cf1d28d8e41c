// Elementary functions of jets, and their mixing with plain numbers. Each also takes a plain
// double, so that one formula gives either a value or its derivatives.
#pragma once

#include "numerics/log_probability.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

template <class T>
using Plain = std::type_identity_t<T>;

inline double value_of(double x) { return x; }
template <class T, std::size_t N>
T value_of(const Jet<T, N>& x) {
  return x.value;
}

inline double chain(double /*x*/, const Taylor<double>& f) { return f.value; }

/// A constant of the same type as `like`.
inline double constant_like(double /*like*/, double value) { return value; }
template <class T, std::size_t N>
Jet<T, N> constant_like(const Jet<T, N>& /*like*/, const Plain<T>& value) {
  return Jet<T, N>::constant(value);
}

template <class T, std::size_t N>
Jet<T, N> operator+(Jet<T, N> x, const Plain<T>& y) {
  x.value = x.value + y;
  return x;
}
template <class T, std::size_t N>
Jet<T, N> operator+(const Plain<T>& x, const Jet<T, N>& y) {
  return y + x;
}
template <class T, std::size_t N>
Jet<T, N> operator-(const Jet<T, N>& x, const Plain<T>& y) {
  return x + -y;
}
template <class T, std::size_t N>
Jet<T, N> operator-(const Plain<T>& x, const Jet<T, N>& y) {
  return -y + x;
}
template <class T, std::size_t N>
Jet<T, N> operator*(const Jet<T, N>& x, const Plain<T>& y) {
  return entrywise([&](T entry) { return entry * y; }, x);
}
template <class T, std::size_t N>
Jet<T, N> operator*(const Plain<T>& x, const Jet<T, N>& y) {
  return y * x;
}

template <class J>
J reciprocal(const J& x) {
  const auto inverse = 1.0 / value_of(x);
  return chain(x, {inverse, -inverse * inverse, 2.0 * inverse * inverse * inverse});
}

template <class T, std::size_t N>
Jet<T, N> exp(const Jet<T, N>& x) {
  const T power = exp(x.value);
  return chain(x, {power, power, power});
}

template <class T, std::size_t N>
Jet<T, N> expm1(const Jet<T, N>& x) {
  const T power = exp(x.value);
  return chain(x, {expm1(x.value), power, power});
}

template <class T, std::size_t N>
Jet<T, N> log(const Jet<T, N>& x) {
  const T inverse = 1.0 / x.value;
  return chain(x, {log(x.value), inverse, -inverse * inverse});
}

template <class T, std::size_t N>
Jet<T, N> log1p(const Jet<T, N>& x) {
  const T inverse = 1.0 / (1.0 + x.value);
  return chain(x, {log1p(x.value), inverse, -inverse * inverse});
}

template <class T, std::size_t N>
Jet<T, N> sqrt(const Jet<T, N>& x) {
  const T root = sqrt(x.value);
  return chain(x, {root, 0.5 / root, -0.25 / (root * x.value)});
}

/// e^x, levelling off at e^250: as a cumulative hazard that is certainty, and its square is finite.
template <class J>
J capped_exp(const J& x) {
  const auto power = exp(min(value_of(x), 250.0));
  return chain(x, {power, power, power});
}

/// log(1 - e^x), for x < 0.
template <class J>
J log_one_minus_exp(const J& x) {
  const auto power = exp(value_of(x));
  const auto rest = -expm1(value_of(x));
  const auto slope = -power / rest;
  return chain(x, {select(power < 0.5, log1p(-min(power, 0.5)), log(rest)), slope, slope / rest});
}

/// log((e^x - 1) / x), which is smooth through 0.
template <class J>
J log_expm1_ratio(const J& argument) {
  const auto x = value_of(argument);
  const auto near_zero = abs(x) < 0.1;
  const auto size = max(abs(x), 0.1);
  const auto rest = -expm1(-size);
  const auto odd_part = 1.0 / rest - 1.0 / size - 0.5;
  const auto y = min(x * x, 0.01);
  return chain(
      argument,
      {select(near_zero,
              0.5 * x + y * (1.0 / 24 - y * (1.0 / 2880 - y * (1.0 / 181440 - y / 9676800.0))),
              max(x, 0.0) + log(rest / size)),
       0.5 + select(near_zero, x * (1.0 / 12 - y * (1.0 / 720 - y * (1.0 / 30240 - y / 1209600.0))),
                    select(x > 0.0, odd_part, -odd_part)),
       select(near_zero, 1.0 / 12 - y * (1.0 / 240 - y * (1.0 / 6048 - y / 172800.0)),
              1.0 / (size * size) - (1.0 - rest) / (rest * rest))});
}

/// f(inner[0], inner[1], ...), given f as a jet in those arguments.
template <std::size_t M>
double compose(const Jet<double, M>& f, const std::array<double, M>& /*inner*/) {
  return f.value;
}

template <std::size_t M, std::size_t N>
Jet<double, N> compose(const Jet<double, M>& f, const std::array<Jet<double, N>, M>& inner) {
  Jet<double, N> result = Jet<double, N>::constant(0);
  for (std::size_t a = 0; a < M; ++a) {
    std::array<double, N> pull{};
    for (std::size_t b = 0; b < M; ++b) {
      const double bend = f.hessian[a > b ? pair_index(a, b) : pair_index(b, a)];
      for (std::size_t j = 0; j < N; ++j) pull[j] += bend * inner[b].gradient[j];
    }
    result = result + inner[a] * f.gradient[a];
    for (std::size_t i = 0; i < N; ++i) {
      for (std::size_t j = 0; j <= i; ++j)
        result.hessian[pair_index(i, j)] += inner[a].gradient[i] * pull[j];
    }
  }
  result.value = f.value;
  return result;
}

PLATEAU_ISA_END
}  // namespace plateau
