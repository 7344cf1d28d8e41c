#include "model/intervals.hpp"

namespace plateau {

double scale_slope(Scale scale, double value) {
  switch (scale) {
    case Scale::identity:
      return 1;
    case Scale::log:
      return 1 / value;
    case Scale::logit:
      return 1 / (value * (1 - value));
    default:
      return std::abs(1 / (value * std::log(value)));
  }
}

Interval widen(Scale scale, double value, double margin) {
  const double factor = std::exp(margin);
  switch (scale) {
    case Scale::identity:
      return {value - margin, value + margin};
    case Scale::log:
      return {value / factor, value * factor};
    case Scale::logit:
      return {value / (value + (1 - value) * factor), value / (value + (1 - value) / factor)};
    default:
      return {std::pow(value, factor), std::pow(value, 1 / factor)};
  }
}

}  // namespace plateau
