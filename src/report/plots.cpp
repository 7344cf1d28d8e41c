#include "report/plots.hpp"

#include "design/units.hpp"
#include "nonparametric/kaplan_meier.hpp"
#include "numerics/ticks.hpp"
#include "report/chart.hpp"

namespace plateau {
namespace {

using Style = Series::Style;

constexpr std::size_t kMostBands = 4;  // more would hide one another
constexpr std::string_view kDashes = "6 4";

/// A run of a table's rows that share a label.
struct Run {
  const Table* table;
  std::string label;
  Range rows;
  Stroke stroke;
  bool has_band = true;

  std::vector<double> operator[](std::string_view name) const {
    const std::span<const double> values =
        std::span(table->at(name, "the plot").numbers).subspan(rows.begin, rows.size());
    return {values.begin(), values.end()};
  }

  Series series(Style style, std::string_view x, std::string_view y) const {
    Series result{style, stroke, (*this)[x], (*this)[y]};
    if (has_band && table->find("lower") != nullptr) {
      result.lower = (*this)["lower"];
      result.upper = (*this)["upper"];
    }
    return result;
  }
};

Run whole(const Table& table) {
  return {&table, "", {0, table.row_count()}, {series_colour(0), 2}};
}

std::vector<Run> runs_of(const Table& table, std::string_view name) {
  const Column& column = table.at(name, "the plot");
  const auto same = [&](std::size_t a, std::size_t b) {
    return column.is_text() ? column.codes[a] == column.codes[b]
                            : column.numbers[a] == column.numbers[b];
  };
  std::vector<Run> runs;
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (row == 0 || !same(row, row - 1))
      runs.push_back(
          {&table, column.cell_text(row), {row, row}, {series_colour(runs.size()), 1.8}});
    ++runs.back().rows.end;
  }
  for (Run& run : runs) run.has_band = runs.size() <= kMostBands;
  return runs;
}

std::string time_label(Analysis& analysis) {
  const std::string_view unit = analysis.options.text(kTimeUnit);
  return unit == kTimeUnit.default_value ? "Time" : concat("Time (", unit, ")");
}

std::string by_suffix(Analysis& analysis) {
  const std::string_view by = analysis.options.text(kBy);
  return by.empty() ? "" : concat(", by ", by);
}

/// A bare number says little in a key, so it gets its column's name.
std::string group_label(const Run& run, Analysis& analysis) {
  return parse_number(run.label) ? concat(analysis.options.text(kBy), " = ", run.label) : run.label;
}

Stroke dashed(Stroke stroke) { return {stroke.colour, stroke.width, kDashes}; }

/// A step curve for each group, from `start` at time 0, with the numbers at risk.
Chart step_chart(const Table& table, Analysis& analysis, const std::string& title,
                 std::string y_label, std::string_view column, double start) {
  Chart chart{title + by_suffix(analysis), time_label(analysis), std::move(y_label),
              axis_end(whole(table)["time"])};
  for (const Run& run : runs_of(table, "group")) {
    Series& series = chart.series.emplace_back(run.series(Style::steps, "time", column));
    KeyEntry& entry = chart.key.emplace_back(KeyEntry{group_label(run, analysis), run.stroke});
    const auto group = std::ranges::find(analysis.groups(), run.label, &CaseGroup::name);
    const SurvivalCurve curve(group->cases);
    for (const double tick : round_ticks(0, chart.x_end, kAxisSteps))
      entry.at_risk.push_back(curve.at(tick).at_risk);
    series.x.insert(series.x.begin(), 0);
    for (std::vector<double>* values : {&series.y, &series.lower, &series.upper}) {
      if (!values->empty()) values->insert(values->begin(), start);
    }
  }
  return chart;
}

}  // namespace

std::string draw_kaplan_meier(const Table& table, Analysis& analysis) {
  return draw_chart(step_chart(table, analysis, "Kaplan-Meier curve", "Event-free", "estimate", 1));
}

std::string draw_cumulative_incidence(const Table& table, Analysis& analysis) {
  return draw_chart(
      step_chart(table, analysis, "Cumulative incidence", "Has had the event", "estimate", 0));
}

std::string draw_fit(const Table& table, Analysis& analysis) {
  Chart chart =
      step_chart(table, analysis, "Observed and fitted survival", "Event-free", "kaplan_meier", 1);
  const Style style = analysis.model().latency->is_stepped() ? Style::steps : Style::line;
  for (const Run& run : runs_of(table, "group"))
    chart.series.push_back({style, dashed(run.stroke), run["time"], run["fitted"]});
  chart.key.insert(chart.key.begin(),
                   {{"Kaplan-Meier", {"#333", 1.8}}, {"Model", dashed({"#333", 1.8})}});
  return draw_chart(chart);
}

std::string draw_diagonal(const Table& table, Analysis& analysis) {
  Chart chart{"Fitted against observed survival" + by_suffix(analysis),
              "Kaplan-Meier",
              "Model",
              1,
              1,
              true};
  for (const Run& run : runs_of(table, "group")) {
    chart.series.push_back(
        {Style::dots, {run.stroke.colour, 0.7}, run["kaplan_meier"], run["fitted"]});
    chart.key.push_back({group_label(run, analysis), run.stroke});
  }
  return draw_chart(chart);
}

std::string draw_hazards(const Table& table, Analysis& analysis) {
  const Run all = whole(table);
  const bool has_cure = analysis.model().has_cure();
  const double highest = std::max(axis_end(all["observed"]), axis_end(all["fitted"]));
  Chart chart{"Hazard: observed (dots) and fitted (lines)" + by_suffix(analysis),
              time_label(analysis), "Events per patient per unit of time", axis_end(all["to"])};
  const std::vector<Run> runs = runs_of(table, "group");
  const bool shows_detail = runs.size() <= kMostBands;
  chart.y_end =
      1.05 *
      (shows_detail ? axis_end(all["upper"], axis_end(all["fitted_uncured"], highest)) : highest);
  if (has_cure && shows_detail)
    chart.key = {{"Everyone", {"#333", 1.8}}, {"The uncured", dashed({"#333", 1.2})}};
  for (const Run& run : runs) {
    Series observed = run.series(Style::dots, "from", "observed");
    add_scaled(observed.x, 1, run["to"]);
    for (double& x : observed.x) x /= 2;
    chart.series.push_back(observed);
    const auto add_steps = [&](std::string_view column, Stroke stroke) {
      Series steps{Style::line, stroke};
      const std::vector<double> from = run["from"];
      const std::vector<double> to = run["to"];
      const std::vector<double> values = run[column];
      for (std::size_t k = 0; k < values.size(); ++k) {
        steps.x.insert(steps.x.end(), {from[k], to[k]});
        steps.y.insert(steps.y.end(), 2, values[k]);
      }
      chart.series.push_back(steps);
    };
    add_steps("fitted", run.stroke);
    if (has_cure && shows_detail) add_steps("fitted_uncured", dashed({run.stroke.colour, 1.2}));
    if (runs.size() > 1) chart.key.push_back({group_label(run, analysis), run.stroke});
  }
  return draw_chart(chart);
}

std::string draw_brier(const Table& table, Analysis& analysis) {
  const Run all = whole(table);
  if (std::ranges::all_of(all["estimate"], [](double value) { return std::isnan(value); })) {
    fail(Fault::option, "There is no Brier score to draw. ",
         table.at("note", "the plot").cell_text(0));
  }
  Chart chart{"Prediction error over time", time_label(analysis), "Brier score (lower is better)",
              axis_end(all["time"]), 1.1 * axis_end(all["upper"], axis_end(all["estimate"]))};
  for (const Run& run : runs_of(table, "metric")) {
    chart.series.push_back(run.series(Style::line, "time", "estimate"));
    chart.key.push_back(
        {run.label == "brier" ? "Model" : "Kaplan-Meier, without covariates", run.stroke});
  }
  return draw_chart(chart);
}

std::string draw_calibration(const Table& table, Analysis& analysis) {
  const double end =
      std::min(1.0, 1.05 * axis_end(whole(table)["upper"], axis_end(whole(table)["predicted"])));
  Chart chart{
      "Calibration", "Predicted chance of the event", "Observed chance (Kaplan-Meier)", end, end,
      true};
  for (const Run& run : runs_of(table, "time")) {
    chart.series.push_back(run.series(Style::dots, "predicted", "observed"));
    chart.series.push_back(
        {Style::line, {run.stroke.colour, 0.8}, run["predicted"], run["observed"]});
    chart.key.push_back(
        {concat(time_label(analysis), " ", format_rounded(run["time"][0], 4)), run.stroke});
  }
  return draw_chart(chart);
}

std::string draw_roc(const Table& table, Analysis& /*analysis*/) {
  Series curve = whole(table).series(Style::line, "specificity", "sensitivity");
  for (double& x : curve.x) x = 1 - x;
  return draw_chart({"Telling the uncured from the cured",
                     "Share of the cured who are flagged (1 - specificity)",
                     "Share of the uncured flagged (sensitivity)",
                     1,
                     1,
                     true,
                     {curve}});
}

std::string draw_predictions(const Table& table, Analysis& /*analysis*/) {
  Series bars = whole(table).series(Style::bars, "from", "n");
  bars.x.push_back(1);
  const double time = table.first_number("time");
  return draw_chart({"Spread of the predictions",
                     std::isnan(time)
                         ? "Chance of being cured"
                         : concat("Chance of being event-free at time ", format_rounded(time, 4)),
                     "Patients",
                     1,
                     1.05 * axis_end(bars.y),
                     false,
                     {bars}});
}

std::string draw_cox_snell(const Table& table, Analysis& /*analysis*/) {
  const Series curve = whole(table).series(Style::steps, "residual", "cumulative_hazard");
  const double end = axis_end(curve.x);
  return draw_chart({"Cox-Snell residuals",
                     "Residual",
                     "Cumulative hazard of the residuals",
                     end,
                     1.3 * axis_end(curve.y, end),
                     true,
                     {curve}});
}

}  // namespace plateau
