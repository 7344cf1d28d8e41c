// Importance, partial dependence, and a tree.
#include "report/chart.hpp"
#include "report/plots.hpp"
#include "report/wording.hpp"

namespace plateau {
namespace {

constexpr double kPictureWidth = 720;
constexpr double kRowPitch = 22;
constexpr double kFirstRow = 72;
constexpr double kBarLength = 150;
constexpr std::size_t kMostShownVariables = 30;

/// A share of 1, as a bar with its figure after it.
void draw_share(Svg& svg, Point start, double share, std::size_t series, double opacity = 0.85) {
  if (std::isnan(share)) return;
  const double end = start.x + kBarLength * share;
  svg.area(std::array{Point{start.x, start.y - 11}, Point{end, start.y - 11},
                      Point{end, start.y + 2}, Point{start.x, start.y + 2}},
           series_colour(series), opacity);
  svg.text({end + 5, start.y}, percent(share));
}

std::string second_label(const Table& table, std::size_t row) {
  const Column& level = table.at("second_level", "the plot");
  return concat(table.at("second_variable", "the plot").cell_text(row), " = ",
                level.is_missing(row)
                    ? format_rounded(table.at("second_value", "the plot").numbers[row], 3)
                    : level.cell_text(row));
}

double row_height(std::size_t row) { return kFirstRow + kRowPitch * static_cast<double>(row); }

}  // namespace

std::string draw_importance(const Table& table, Analysis& /*analysis*/) {
  constexpr std::array<std::tuple<const char*, const char*, double>, 2> kPanels{
      {{"whether", "Share in whether", 280}, {"when", "Share in when", 500}}};
  const std::size_t count = std::min(table.row_count(), kMostShownVariables);
  Svg svg;
  for (std::size_t row = 0; row < count; ++row)
    svg.text({268, row_height(row)}, table.at("variable", "the plot").cell_text(row),
             {Anchor::end, 255});
  std::size_t series = 0;
  for (const auto& [name, heading, left] : kPanels) {
    svg.text({left, kFirstRow - kRowPitch}, heading, {.bold = true});
    for (std::size_t row = 0; row < count; ++row)
      draw_share(svg, {left, row_height(row)}, table.at(name, "the plot").numbers[row], series);
    ++series;
  }
  return svg.finish(kPictureWidth, row_height(count),
                    count < table.row_count() ? concat("The ", count, " most important covariates")
                                              : "Importance of the covariates");
}

std::string draw_partial_dependence(const Table& table, Analysis& /*analysis*/) {
  const auto column = [&](std::string_view name) -> const Column& {
    return table.at(name, "the plot");
  };
  const bool is_factor = !column("level").is_missing(0);
  const std::string name = column("variable").cell_text(0);
  const Column& values = column(is_factor ? "level" : "value");
  Chart chart{"Partial dependence on " + name, name, "Mean chance of cure"};
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    if (values.cell_text(row) == values.cell_text(0)) {
      const Stroke stroke{series_colour(chart.series.size()), 2};
      chart.series.push_back({is_factor ? Series::Style::dots : Series::Style::line, stroke});
      if (!column("second_variable").is_missing(row))
        chart.key.push_back({second_label(table, row), stroke});
    }
    Series& series = chart.series.back();
    if (is_factor && chart.series.size() == 1)
      chart.x_names.push_back(column("level").cell_text(row));
    series.x.push_back(is_factor ? static_cast<double>(series.x.size()) + 0.5
                                 : column("value").numbers[row]);
    series.y.push_back(column("estimate").numbers[row]);
    if (column("lower").is_missing(row)) continue;
    series.lower.push_back(column("lower").numbers[row]);
    series.upper.push_back(column("upper").numbers[row]);
  }
  const std::vector<double>& x = chart.series[0].x;
  chart.x_start = is_factor ? 0 : x.front();
  chart.x_end = is_factor ? static_cast<double>(x.size())
                          : x.back() + (x.back() > x.front() ? 0 : 1 + std::abs(x.back()));
  return draw_chart(chart);
}

// Each node has a line, below its parent and further in.
std::string draw_tree(const Table& table, Analysis& /*analysis*/) {
  const auto numbers = [&](std::string_view name) -> const Buffer<double>& {
    return table.at(name, "the plot").numbers;
  };
  constexpr double kCounts = 490;
  const double indent = std::min(22.0, 220 / std::max(1.0, std::ranges::max(numbers("depth"))));
  Svg svg;
  svg.text({kCounts, kFirstRow - kRowPitch}, "Patients", {.anchor = Anchor::end, .bold = true});
  svg.text({kCounts + 16, kFirstRow - kRowPitch}, "Chance of cure", {.bold = true});
  std::vector<Point> ancestors;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const bool is_leaf = numbers("leaf")[row] != 0;
    const Point at{20 + indent * numbers("depth")[row], row_height(row) - 4};
    while (!ancestors.empty() && ancestors.back().x >= at.x) ancestors.pop_back();
    if (!ancestors.empty())
      svg.path(std::array{ancestors.back(), Point{ancestors.back().x, at.y}, at}, {"#888"});
    ancestors.push_back(at);
    svg.dot(at, is_leaf ? series_colour(0) : "#888", 3);
    svg.text({at.x + 8, row_height(row)}, table.at("condition", "the plot").cell_text(row),
             {.room = kCounts - 70 - at.x, .bold = is_leaf});
    svg.text({kCounts, row_height(row)}, format_rounded(numbers("n")[row], 6), {Anchor::end});
    draw_share(svg, {kCounts + 16, row_height(row)}, numbers("cure")[row], 0,
               is_leaf ? 0.85 : 0.25);
  }
  return svg.finish(kPictureWidth, row_height(table.row_count()), "The fitted tree");
}

}  // namespace plateau
