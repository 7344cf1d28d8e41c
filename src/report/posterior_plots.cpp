// The chains of a sampled model, and the regions of a spatial one.
#include "evaluation/cohort.hpp"
#include "numerics/ticks.hpp"
#include "report/plots.hpp"
#include "report/svg.hpp"
#include "report/wording.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr double kPageWidth = 720;
constexpr std::size_t kMostTraces = 16;
constexpr std::size_t kMostTracePoints = 250;  // of each chain
constexpr std::size_t kMostNamedRegions = 60;

/// Maps values onto a stretch of the page.
struct Stretch {
  double least;
  double most;
  double from;
  double to;

  double operator()(double value) const {
    return std::lerp(from, to, most > least ? (value - least) / (most - least) : 0.5);
  }
};

const Buffer<double>& figures(const Table& table, std::string_view name) {
  const Column& column = table.at(name, "the plot");
  if (column.numbers.empty())
    fail(Fault::model_file, "The model's table has no numbers in column ", in_quotes(name),
         ". Fit it again.");
  return column.numbers;
}

/// Those that option variables names. Otherwise the spline's coefficients make way for the rest.
std::vector<const Column*> traced_columns(const Table& draws, Analysis& analysis) {
  std::vector<const Column*> columns;
  for (const std::string& name : split_list(analysis.options.text(kVariables))) {
    if (!name.empty()) columns.push_back(&draws.at(name, "option variables"));
  }
  if (!columns.empty()) return columns;
  for (const Column& column : draws.columns()) {
    if (column.name != "chain" && column.name != "draw" &&
        !column.name.starts_with("baseline:theta"))
      columns.push_back(&column);
  }
  if (columns.size() > kMostTraces)
    columns.erase(columns.begin() + kMostTraces / 2, columns.end() - kMostTraces / 2);
  return columns;
}

void draw_chains(Svg& svg, const Table& draws, std::string_view name, Point corner) {
  const Buffer<double>& values = figures(draws, name);
  const auto length = static_cast<std::size_t>(
      std::fmin(std::fmax(figures(draws, "draw").back(), 1), as_number(values.size())));
  const auto [least, most] = std::ranges::minmax(values);
  const Stretch x{0, as_number(length - 1), corner.x, corner.x + 280};
  const Stretch y{least, most, corner.y + 90, corner.y + 10};
  svg.text(corner, name, {.room = 280, .bold = true});
  for (const double tick : round_ticks(least, most, 3)) {
    svg.line({x.from, y(tick)}, {x.to, y(tick)}, {"#e4e4e4"});
    svg.text({x.from - 5, y(tick) + 4}, format_rounded(tick, 4), {Anchor::end, 58, 10});
  }
  for (std::size_t chain = 0; chain < values.size() / length; ++chain) {
    std::vector<Point> points;
    for (std::size_t k = 0; k < length; k += (length - 1) / kMostTracePoints + 1)
      points.push_back({x(as_number(k)), y(values[chain * length + k])});
    svg.path(points, {series_colour(chain), 0.5});
  }
}

struct RegionPanel {
  const char* title;
  const char* estimate;
  const char* prefix;  ///< of its limits
};

/// Dots with their intervals or, for many regions, with a band of them.
void draw_region_panel(Svg& svg, const Table& table, const RegionPanel& panel,
                       std::span<const uint32_t> order, double left, const Stretch& y) {
  const Buffer<double>& lower = figures(table, concat(panel.prefix, "lower"));
  const Buffer<double>& upper = figures(table, concat(panel.prefix, "upper"));
  const Stretch x{std::ranges::min(lower), std::ranges::max(upper), left, left + 160};
  svg.text({left, y.from - 20}, panel.title, {.bold = true});
  for (const double tick : round_ticks(x.least, x.most, 4)) {
    svg.line({x(tick), y.from - 10}, {x(tick), y.to + 10}, {tick == 0 ? "#888" : "#e4e4e4"});
    svg.text({x(tick), y.to + 24}, format_rounded(tick, 3), {Anchor::middle, 44, 11});
  }
  const bool is_crowded = order.size() > kMostNamedRegions;
  for (std::size_t k = 0; k < order.size(); ++k)
    svg.line({x(lower[order[k]]), y(as_number(k))}, {x(upper[order[k]]), y(as_number(k))},
             {is_crowded ? "#bcd4e6" : series_colour(0)});
  const Buffer<double>& estimates = figures(table, panel.estimate);
  for (std::size_t k = 0; k < order.size(); ++k)
    svg.dot({x(estimates[order[k]]), y(as_number(k))}, series_colour(0), is_crowded ? 1 : 3);
}

}  // namespace

std::string draw_trace(const Table& table, Analysis& analysis) {
  constexpr double kPanelHeight = 120;
  const std::vector<const Column*> columns = traced_columns(table, analysis);
  Svg svg;
  for (std::size_t k = 0; k < columns.size(); ++k)
    draw_chains(svg, table, columns[k]->name,
                {k % 2 == 0 ? 70.0 : 425.0, 56 + kPanelHeight * as_number(k / 2)});
  return svg.finish(kPageWidth, 50 + kPanelHeight * as_number((columns.size() + 1) / 2),
                    "The draws of each chain, in order");
}

std::string draw_regions(const Table& table, Analysis& /*analysis*/) {
  const Buffer<double>& cures = figures(table, "cure");
  std::vector<uint32_t> order(cures.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, std::greater(), [&](uint32_t row) { return cures[row]; });
  const Stretch y{0, as_number(order.size() - 1), 76,
                  76 + 16 * as_number(std::min(order.size(), kMostNamedRegions) - 1)};
  Svg svg;
  for (std::size_t k = 0; order.size() <= kMostNamedRegions && k < order.size(); ++k)
    svg.text({128, y(as_number(k)) + 4}, table.at("region", "the plot").cell_text(order[k]),
             {Anchor::end, 120});
  double left = 140;
  for (const RegionPanel& panel :
       {RegionPanel{"Cure rate", "cure", ""},
        RegionPanel{"Effect on incidence", "incidence_effect", "incidence_"},
        RegionPanel{"Effect on latency", "latency_effect", "latency_"}}) {
    draw_region_panel(svg, table, panel, order, left, y);
    left += 195;
  }
  return svg.finish(
      kPageWidth, y.to + 44,
      concat("The ", order.size(), " regions, from the highest cure rate to the lowest"));
}

}  // namespace plateau
