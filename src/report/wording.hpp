// Figures as a paper prints them.
#pragma once

#include <cmath>
#include <string>

#include "model/intervals.hpp"

namespace plateau {

/// To three significant digits, with the trailing zeros that say so: 0.500, 1.20, 135.
inline std::string three_digits(double value) {
  if (std::isinf(value)) return value > 0 ? "∞" : "-∞";
  std::string text = format_rounded(value, 3);
  if (value == 0 || text.find_first_of("ena") != std::string::npos) return text;
  const auto digits =
      std::count_if(text.begin() + static_cast<std::ptrdiff_t>(text.find_first_not_of("-0.")),
                    text.end(), is_digit);
  if (digits < 3 && text.find('.') == std::string::npos) text += '.';
  return text.append(static_cast<std::size_t>(std::max<std::ptrdiff_t>(0, 3 - digits)), '0');
}

/// "1.20 (0.850 to 1.69)"; empty if there is no estimate.
inline std::string with_interval(double estimate, Interval interval) {
  if (std::isnan(estimate)) return "";
  if (std::isnan(interval.lower)) return three_digits(estimate);
  return concat(three_digits(estimate), " (", three_digits(interval.lower), " to ",
                three_digits(interval.upper), ")");
}

/// To three decimals below 0.1, and two above.
inline std::string p_text(double p) {
  if (std::isnan(p)) return "";
  if (p < 0.001) return "<0.001";
  if (p > 0.995) return ">0.99";
  const double scale = p < 0.0995 ? 1000 : 100;
  return "0." + format_number(scale + std::round(p * scale)).substr(1);
}

inline std::string percent(double share) { return format_rounded(100 * share, 3) + "%"; }

}  // namespace plateau
