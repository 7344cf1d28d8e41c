// The operations of Pack, for double, so that one template serves both.
#pragma once

#include <cmath>

#include "numerics/isa.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN

using std::abs;
using std::exp;
using std::expm1;
using std::log;
using std::log1p;
using std::sqrt;

inline double select(bool condition, double yes, double no) { return condition ? yes : no; }
inline double min(double a, double b) { return a < b ? a : b; }
inline double max(double a, double b) { return a > b ? a : b; }
inline bool any(bool condition) { return condition; }

template <class Function>
double each_lane(double x, Function function) {
  return function(x);
}

PLATEAU_ISA_END
}  // namespace plateau
