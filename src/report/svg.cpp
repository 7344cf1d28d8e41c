#include "report/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "table/markup.hpp"

namespace plateau {
namespace {

std::string pixels(double value) { return format_number(std::round(value * 100) / 100); }

std::string coordinates(std::span<const Point> points) {
  std::string text;
  for (const Point& point : points)
    text += concat(text.empty() ? "" : " ", pixels(point.x), ",", pixels(point.y));
  return text;
}

std::string stroke_attributes(const Stroke& stroke) {
  return concat(" stroke=\"", stroke.colour, "\" stroke-width=\"", stroke.width, "\"",
                stroke.dashes.empty() ? "" : concat(" stroke-dasharray=\"", stroke.dashes, "\""));
}

/// In ems, for DejaVu Sans, which is the widest of the usual fonts.
double byte_width(char c) {
  const auto is_one_of = [c](std::string_view set) {
    return set.find(c) != std::string_view::npos;
  };
  const auto code = static_cast<unsigned char>(c);
  if (is_utf8_continuation(c)) return 0;
  if (code >= 0xE0 || is_one_of("mwMW@%")) return code >= 0xF0 ? 1.3 : 1.02;
  if (code >= 0x80 || is_one_of("<>=+#&^~")) return 0.85;
  if (is_one_of(" .,:;'!|ijlI")) return 0.34;
  if (is_one_of("frt()[]-/")) return 0.42;
  return c >= 'A' && c <= 'Z' ? 0.77 : 0.64;
}

/// Labels often differ only at their ends, so it is the middle that goes.
std::string shortened(std::string_view text, const Lettering& lettering) {
  const double half = (lettering.room - text_width("…", lettering)) / 2;
  std::size_t head = 0;
  for (double width = 0; (width += text_width(text.substr(head, 1), lettering)) <= half;) ++head;
  std::size_t tail = text.size();
  for (double width = 0; (width += text_width(text.substr(tail - 1, 1), lettering)) <= half;)
    --tail;
  while (tail < text.size() && is_utf8_continuation(text[tail])) ++tail;
  return concat(text.substr(0, head), "…", text.substr(tail));
}

}  // namespace

double text_width(std::string_view text, const Lettering& lettering) {
  double ems = 0;
  for (const char c : text) ems += byte_width(c);
  return ems * lettering.size * (lettering.bold ? 1.14 : 1);
}

bool LabelRow::claim(double centre, double width) {
  const bool is_free = std::ranges::all_of(taken_, [&](const auto& other) {
    return std::abs(centre - other.first) > (width + other.second) / 2 + 5;
  });
  if (is_free) taken_.emplace_back(centre, width);
  return is_free;
}

std::string_view series_colour(std::size_t series) {
  constexpr std::array<std::string_view, 12> kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                      "#e69f00", "#56b4e9", "#000000", "#882255",
                                                      "#999933", "#332288", "#777777", "#8c510a"};
  return kColours[series % kColours.size()];
}

void Svg::line(Point from, Point to, const Stroke& stroke, std::string_view attributes) {
  body_ +=
      concat("<line", attributes, " x1=\"", pixels(from.x), "\" y1=\"", pixels(from.y), "\" x2=\"",
             pixels(to.x), "\" y2=\"", pixels(to.y), "\"", stroke_attributes(stroke), "/>\n");
}

void Svg::path(std::span<const Point> points, const Stroke& stroke) {
  body_ += concat("<polyline points=\"", coordinates(points),
                  R"(" fill="none" stroke-linejoin="round")", stroke_attributes(stroke), "/>\n");
}

void Svg::area(std::span<const Point> points, std::string_view colour, double opacity) {
  body_ += concat("<polygon points=\"", coordinates(points), "\" fill=\"", colour,
                  "\" fill-opacity=\"", opacity, "\"/>\n");
}

void Svg::dot(Point centre, std::string_view colour, double radius) {
  body_ += concat("<circle cx=\"", pixels(centre.x), "\" cy=\"", pixels(centre.y), "\" r=\"",
                  radius, "\" fill=\"", colour, "\"/>\n");
}

void Svg::text(Point at, std::string_view text, const Lettering& lettering) {
  if (text.empty()) return;
  constexpr std::array kAnchors{"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
  const bool fits = text_width(text, lettering) <= lettering.room;
  body_ += concat("<text x=\"", pixels(at.x), "\" y=\"", pixels(at.y), "\"",
                  kAnchors[static_cast<std::size_t>(lettering.anchor)],
                  lettering.size == 12 ? "" : concat(" font-size=\"", lettering.size, "\""),
                  lettering.bold ? " font-weight=\"bold\"" : "",
                  lettering.upright
                      ? concat(" transform=\"rotate(-90 ", pixels(at.x), " ", pixels(at.y), ")\"")
                      : "",
                  ">",
                  fits ? escape_markup(text)
                       : concat(escape_markup(shortened(text, lettering)), "<title>",
                                escape_markup(text), "</title>"),
                  "</text>\n");
}

std::string Svg::finish(double width, double height, std::string_view title) {
  text({12, 22}, title, {.room = width - 24, .size = 14, .bold = true});
  return concat(R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width=")", width,
                "\" height=\"", std::ceil(height), "\" viewBox=\"0 0 ", width, " ",
                std::ceil(height),
                R"(" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222">)",
                "\n<title>", escape_markup(title), "</title>\n",
                R"(<rect width="100%" height="100%" fill="#fff"/>)", "\n", body_, "</svg>\n");
}

}  // namespace plateau
