#include "report/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "numerics/ticks.hpp"
#include "support/text.hpp"

namespace plateau {
namespace {

constexpr double kWidth = 720;
constexpr double kLeft = 84;
constexpr double kRight = 680;
constexpr double kTop = 44;
constexpr double kBottom = 364;
constexpr double kLineHeight = 18;
constexpr double kSwatch = 26;

class Painter {
 public:
  explicit Painter(const Chart& chart)
      : chart_(&chart),
        x_ticks_(chart.x_names.empty() ? round_ticks(chart.x_start, chart.x_end, kAxisSteps)
                                       : std::vector<double>()) {}

  std::string paint() {
    paint_axes();
    for (const Series& series : chart_->series) paint_interval(series);
    for (const Series& series : chart_->series) paint_values(series);
    return svg_.finish(kWidth, paint_key(kBottom + 66), chart_->title);
  }

 private:
  Point place(double x, double y) const {
    return {
        kLeft + (kRight - kLeft) *
                    std::clamp((x - chart_->x_start) / (chart_->x_end - chart_->x_start), 0.0, 1.0),
        kBottom - (kBottom - kTop) * std::clamp(y / chart_->y_end, 0.0, 1.0)};
  }

  void paint_axes() {
    const Stroke grid{"#e4e4e4"};
    for (const double y : round_ticks(0, chart_->y_end, 6)) {
      svg_.line(place(chart_->x_start, y), place(chart_->x_end, y), grid);
      svg_.text({kLeft - 7, place(0, y).y + 4}, format_rounded(y, 4), {Anchor::end, kLeft - 32});
    }
    for (const double x : x_ticks_) {
      svg_.line(place(x, 0), {place(x, 0).x, kBottom + 5});
      svg_.text({place(x, 0).x, kBottom + 19}, format_rounded(x, 4), {Anchor::middle, 70});
    }
    for (std::size_t k = 0; k < chart_->x_names.size(); ++k)
      svg_.text({place(static_cast<double>(k) + 0.5, 0).x, kBottom + 19}, chart_->x_names[k],
                {Anchor::middle, (kRight - kLeft) / chart_->x_end - 4});
    svg_.path(std::array{place(chart_->x_start, chart_->y_end), place(chart_->x_start, 0),
                         place(chart_->x_end, 0)},
              {});
    const double shorter = std::min(chart_->x_end, chart_->y_end);
    if (chart_->has_diagonal) svg_.line(place(0, 0), place(shorter, shorter), {"#888", 1, "4 4"});
    svg_.text({(kLeft + kRight) / 2, kBottom + 40}, chart_->x_label,
              {Anchor::middle, kRight - kLeft});
    svg_.text({20, (kTop + kBottom) / 2}, chart_->y_label,
              {.anchor = Anchor::middle, .room = kBottom - kTop, .upright = true});
  }

  /// Leaves out points that no reader could see, so that a million rows make a small file.
  std::vector<Point> trace(const Series& series, const std::vector<double>& values) const {
    std::vector<Point> points;
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (std::isnan(series.x[k] + values[k])) continue;
      const Point next = place(series.x[k], values[k]);
      if (!points.empty() && k + 1 < values.size() &&
          std::hypot(next.x - points.back().x, next.y - points.back().y) < 0.7)
        continue;
      if (series.style == Series::Style::steps && !points.empty())
        points.push_back({next.x, points.back().y});
      points.push_back(next);
    }
    return points;
  }

  void paint_interval(const Series& series) {
    if (series.style == Series::Style::dots) {
      for (std::size_t k = 0; k < series.lower.size(); ++k) {
        if (!std::isnan(series.lower[k] + series.upper[k]))
          svg_.line(place(series.x[k], series.lower[k]), place(series.x[k], series.upper[k]),
                    {series.stroke.colour});
      }
    } else if (!series.lower.empty()) {
      std::vector<Point> outline = trace(series, series.lower);
      std::ranges::reverse(outline);
      std::ranges::copy(trace(series, series.upper), std::back_inserter(outline));
      svg_.area(outline, series.stroke.colour, 0.14);
    }
  }

  void paint_values(const Series& series) {
    if (series.style == Series::Style::dots) {
      for (const Point& point : trace(series, series.y))
        svg_.dot(point, series.stroke.colour, series.stroke.width + 1.5);
    } else if (series.style == Series::Style::bars) {
      for (std::size_t k = 0; k < series.y.size(); ++k) {
        const Point low = place(series.x[k], 0);
        const Point high = place(series.x[k + 1], series.y[k]);
        svg_.area(std::array{Point{low.x + 1, low.y}, Point{low.x + 1, high.y},
                             Point{high.x - 1, high.y}, Point{high.x - 1, low.y}},
                  series.stroke.colour, 0.8);
      }
    } else {
      svg_.path(trace(series, series.y), series.stroke);
    }
  }

  /// Entries flow like words. One with numbers at risk has a line to itself, and them below.
  double paint_key(double y) {
    const Lettering lettering{.room = kRight - kLeft - kSwatch};
    double x = kLeft;
    bool has_heading = false;
    for (const KeyEntry& entry : chart_->key) {
      const double width = kSwatch + std::min(lettering.room, text_width(entry.label));
      if (x > kLeft && (x + width > kRight || !entry.at_risk.empty())) {
        x = kLeft;
        y += kLineHeight;
      }
      if (!entry.at_risk.empty() && !std::exchange(has_heading, true)) {
        svg_.text({kLeft, y + 4}, "Number at risk", {.bold = true});
        y += kLineHeight + 4;
      }
      svg_.line({x, y - 4}, {x + kSwatch - 6, y - 4}, entry.stroke);
      svg_.text({x + kSwatch, y}, entry.label, lettering);
      x += width + 16;
      if (!entry.at_risk.empty()) y += kLineHeight - 2;
      for (std::size_t k = 0; k < entry.at_risk.size(); ++k) {
        svg_.text({place(x_ticks_[k], 0).x, y}, format_rounded(entry.at_risk[k], 3),
                  {Anchor::middle, 70, 11});
      }
    }
    return chart_->key.empty() ? kBottom + 52 : y + 12;
  }

  const Chart* chart_;
  std::vector<double> x_ticks_;
  Svg svg_;
};

}  // namespace

std::string draw_chart(const Chart& chart) { return Painter(chart).paint(); }

double axis_end(std::span<const double> values, double at_least) {
  for (const double value : values)
    at_least = std::isfinite(value) ? std::max(at_least, value) : at_least;
  return at_least > 0 ? at_least : 1;
}

}  // namespace plateau
