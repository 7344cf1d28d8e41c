#include "evaluation/description.hpp"

#include "estimators/fit.hpp"
#include "evaluation/compare.hpp"
#include "evaluation/likelihood_ratio.hpp"
#include "nonparametric/kaplan_meier.hpp"
#include "nonparametric/log_rank.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr double kLeastCure = 0.025;  // RECeUS's two published thresholds
constexpr double kLargestRatio = 0.05;

enum class Reading { survival, incidence };

Table curve_table(Analysis& analysis, std::span<const double> times, Reading reading,
                  const std::function<SurvivalCurve(const Cases&)>& curve_of) {
  const double z = analysis.z();
  const bool rising = reading == Reading::incidence;
  const auto shown = [rising](double survival) { return rising ? 1 - survival : survival; };
  RowWriter table({words("group"), "time", "at_risk", "events", "censored", "estimate", "se",
                   "lower", "upper", words("note")});
  for (const CaseGroup& group : analysis.groups()) {
    const SurvivalCurve curve = curve_of(group.cases);
    std::vector<CurvePoint> asked(times.size());
    std::ranges::transform(times, asked.begin(), [&](double time) { return curve.at(time); });
    CurvePoint before;
    for (const CurvePoint& point : times.empty() ? curve.points() : asked) {
      table.add({group.name, point.time, point.at_risk, point.events - before.events,
                 point.censored - before.censored, shown(point.estimate), std::sqrt(point.variance),
                 shown(point.limit(rising ? z : -z)), shown(point.limit(rising ? -z : z)),
                 std::isnan(point.estimate) ? "Nobody was followed this long." : ""});
      before = point;
    }
  }
  return table.finish();
}

std::vector<double> times_if_set(Analysis& analysis) {
  return analysis.options.is_set(kTimes) ? analysis.times() : std::vector<double>();
}

double event_weight(const Cases& cases, std::size_t from = 0) {
  return dot(std::span(cases.event).subspan(from), std::span(cases.weight).subspan(from));
}

/// The median of the reverse Kaplan-Meier curve, in which censoring is the event.
double median_follow_up(Cases cases) {
  for (double& event : cases.event) event = 1 - event;
  return SurvivalCurve(cases).median();
}

/// The best of the families, and the same family with the other structure.
struct Candidates {
  std::string family;
  std::optional<Model> with_cure;
  std::optional<Model> without;

  static double aic(const std::optional<Model>& model) {
    return model ? model->report.statistics.first_number("aic") : kInfinity;
  }
  double best_aic() const { return std::min(aic(with_cure), aic(without)); }
};

Candidates fit_family(Analysis& analysis, const std::string& family,
                      std::span<const double> weights, std::string& problem) {
  Options options;
  for (const Option* option :
       {&kTime, &kEvent, &kEventValues, &kCensorValues, &kEntry, &kTimeUpper}) {
    if (analysis.options.has(*option)) options.set(*option, analysis.options.text(*option));
  }
  options.set(kLatencyModel, family);
  Candidates candidates{family, {}, {}};
  for (auto [structure, model] :
       {std::pair("mixture", &candidates.with_cure), std::pair("none", &candidates.without)}) {
    options.set(kStructure, structure);
    OptionReader reader(options);
    try {
      *model = fit(analysis.data(), reader, analysis.job, {.weights = weights});
    } catch (const Error& error) {
      if (error.fault() == Fault::cancelled) throw;
      problem = error.what();
    }
  }
  return candidates;
}

}  // namespace

Table kaplan_meier_at(Analysis& analysis, std::span<const double> times) {
  return curve_table(analysis, times, Reading::survival,
                     [](const Cases& cases) { return SurvivalCurve(cases); });
}

Table kaplan_meier(Analysis& analysis) { return kaplan_meier_at(analysis, times_if_set(analysis)); }

Table cumulative_incidence(Analysis& analysis) {
  const std::string_view values = analysis.options.text(kCompetingValues);
  const Column& column = analysis.data().at(analysis.options.text(kEvent), "option event");
  const Buffer<double> competes =
      values.empty() ? Buffer<double>(column.size(), 0.0) : EventCoding(values, "").flags(column);
  if (!values.empty() && std::ranges::count(competes, 1.0) == 0) {
    fail(Fault::option, "Option competing_values lists ", in_quotes(values),
         ", which no row of column ", in_quotes(column.name), " holds.");
  }
  return curve_table(analysis, times_if_set(analysis), Reading::incidence, [&](const Cases& cases) {
    Buffer<double> competing(cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) {
      competing[i] = competes[cases.rows[i]];
      if (competing[i] + cases.event[i] > 1) {
        column.fail_at(cases.rows[i],
                       "its value is both the event and a competing one. Set "
                       "options event_values and competing_values apart.");
      }
    }
    return SurvivalCurve(cases, competing);
  });
}

Table log_rank_table(Analysis& analysis) {
  const std::vector<CaseGroup>& groups = analysis.groups();
  if (groups.size() < 2)
    fail(Fault::option,
         "The log-rank test needs option by, naming a column with at least two values.");
  Buffer<int32_t> group_of_case(analysis.cases().size(), kMissingCode);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const uint32_t i : groups[g].positions) group_of_case[i] = static_cast<int32_t>(g);
  }
  const LogRank result = log_rank(analysis.cases(), group_of_case, groups.size());
  RowWriter table({words("group"), "n", "observed", "expected", "statistic", "df", "p"});
  for (std::size_t g = 0; g < groups.size(); ++g) {
    table.add({groups[g].name, groups[g].cases.total_weight(), result.observed[g],
               result.expected[g], result.test.statistic, result.test.df, result.test.p()});
  }
  return table.finish();
}

Table follow_up_table(Analysis& analysis) {
  RowWriter table({words("group"), "n", "events", "median_survival", "median_follow_up",
                   "last_event", "last_time", "plateau", "on_plateau", "maller_zhou_events",
                   "maller_zhou_p"});
  for (const auto& [name, positions, cases] : analysis.groups()) {
    const SurvivalCurve curve(cases);
    const double total = cases.total_weight();
    const double last_time = cases.time.back();
    const std::vector<double> last = cases.event_times(1);
    const double last_event = last.empty() ? kMissing : last[0];
    // The events in a window as long as the plateau, and ending where that starts.
    const double late_events =
        last.empty() ? kMissing
                     : event_weight(cases, cases.count_through(2 * last_event - last_time));
    const double on_plateau =
        last.empty() ? total : curve.at(std::nextafter(last_event, kInfinity)).at_risk;
    table.add({name, total, event_weight(cases), curve.median(), median_follow_up(cases),
               last_event, last_time, curve.points().back().estimate, on_plateau, late_events,
               std::exp(total * std::log1p(-late_events / total))});
  }
  return table.finish();
}

Table receus(Analysis& analysis) {
  const bool chosen = analysis.options.is_set(kLatencyModels);
  const std::vector<std::string> families = split_list(
      chosen ? analysis.options.text(kLatencyModels) : "exponential, weibull, gamma, loglogistic");
  if (std::ranges::count_if(families, [](const std::string& name) {
        return name.empty() || (!is_family(lower_case(name)) &&
                                std::ranges::count(kLatencyModelNames, lower_case(name)) > 0);
      }) > 0) {
    fail(Fault::option,
         "Option latency_models cannot list cox or an empty name: RECeUS extrapolates a "
         "distribution.");
  }
  RowWriter table({words("group"), words("latency_model"), "aic_cure", "aic_no_cure", "p_no_cure",
                   "cure", "ratio", flags("supported"), words("note")});
  const std::vector<CaseGroup>& groups = analysis.groups();
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const Job::Part part(analysis.job, g, groups.size());
    const Buffer<double> weights = groups[g].cases.weights_by_row(analysis.data().row_count());
    std::string problem;
    Candidates best;
    for (const std::string& family : families) {
      Candidates candidates = fit_family(analysis, family, weights, problem);
      if (candidates.best_aic() < best.best_aic()) best = std::move(candidates);
    }
    if (!best.with_cure || !best.without) {
      table.add({groups[g].name, "", kMissing, kMissing, kMissing, kMissing, kMissing, kMissing,
                 problem});
      continue;
    }
    const Scenario whole;
    const Curves curves(*best.with_cure, whole, nullptr);
    const Moment end = curves.moment(best.with_cure->follow_up);
    const double ratio = curves.survival(Group::uncured, end) / curves.survival(Group::net, end);
    std::string_view obstacle;
    if (!(ratio < kLargestRatio))
      obstacle = "Too many of the uncured are still event-free when follow-up ends.";
    if (curves.cure() <= kLeastCure) obstacle = "The cure fraction is near 0.";
    if (Candidates::aic(best.without) <= Candidates::aic(best.with_cure))
      obstacle = "A model without cure fits better.";
    table.add({groups[g].name, best.family, Candidates::aic(best.with_cure),
               Candidates::aic(best.without),
               likelihood_ratio_test(*best.without, *best.with_cure).first_number("p"),
               curves.cure(), ratio, obstacle.empty() ? 1.0 : 0.0, obstacle});
  }
  return table.finish();
}

}  // namespace plateau
