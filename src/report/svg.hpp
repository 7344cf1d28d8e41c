// Writes SVG. Text is measured by a generous estimate, since the reader's font is not known.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace plateau {

struct Point {
  double x;
  double y;
};

struct Stroke {
  std::string_view colour = "#333";
  double width = 1;
  std::string_view dashes = {};
};

enum class Anchor { start, middle, end };

struct Lettering {
  Anchor anchor = Anchor::start;
  double room = 1e9;  ///< a wider text loses its middle, and keeps the whole as a tooltip
  double size = 12;
  bool bold = false;
  bool upright = false;  ///< reads from bottom to top
};

double text_width(std::string_view text, const Lettering& lettering = {});

/// Keeps the labels along one line from touching.
class LabelRow {
 public:
  /// Takes the room for a label, if it is free.
  bool claim(double centre, double width);

 private:
  std::vector<std::pair<double, double>> taken_;  ///< centres and widths
};

/// Twelve colours, of which the first six are safe for colour-blind readers; then they repeat.
std::string_view series_colour(std::size_t series);

class Svg {
 public:
  /// `attributes` go into the element as they are.
  void line(Point from, Point to, const Stroke& stroke = {}, std::string_view attributes = {});
  void path(std::span<const Point> points, const Stroke& stroke);
  void area(std::span<const Point> points, std::string_view colour, double opacity);
  void dot(Point centre, std::string_view colour, double radius = 3.5);

  /// `at` is on the baseline.
  void text(Point at, std::string_view text, const Lettering& lettering = {});

  /// The title, in bold at the top left, is also the picture's name for screen readers.
  std::string finish(double width, double height, std::string_view title);

 private:
  std::string body_;
};

}  // namespace plateau
