// A plot with two axes, a key and, if wanted, the numbers at risk.
#pragma once

#include <vector>

#include "report/svg.hpp"
#include "support/buffer.hpp"

namespace plateau {

struct Series {
  enum class Style { line, steps, dots, bars };

  Style style = Style::line;
  Stroke stroke = {};
  std::vector<double> x = {};  ///< for bars, their edges
  std::vector<double> y = {};  ///< NaN is skipped
  std::vector<double> lower = {};
  std::vector<double> upper = {};
};

struct KeyEntry {
  std::string label;
  Stroke stroke;
  std::vector<double> at_risk = {};  ///< at each tick of the x axis
};

struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  double x_end = 1;
  double y_end = 1;
  bool has_diagonal = false;
  std::vector<Series> series = {};
  std::vector<KeyEntry> key = {};
  double x_start = 0;
  std::vector<std::string> x_names = {};  ///< in place of numbers: one for each unit of the x axis
};

std::string draw_chart(const Chart& chart);

/// The end of an axis that holds every finite value.
double axis_end(std::span<const double> values, double at_least = 0);

}  // namespace plateau
