#include "evaluation/likelihood_ratio.hpp"

#include <algorithm>
#include <cmath>

#include "design/outcomes.hpp"
#include "estimators/fit.hpp"
#include "estimators/parametric/setup.hpp"
#include "estimators/step_baseline/request.hpp"
#include "model/coefficients.hpp"
#include "numerics/gamma_functions.hpp"

namespace plateau {
namespace {

double statistic(const Model& model, std::string_view name) {
  return model.report.statistics.first_number(name);
}

bool is_special_case(std::string_view family, std::string_view of) {
  if (family == of) return true;
  if (!is_family(of)) return family == "proportional_odds" && of == "gamma_frailty";
  return std::ranges::any_of(
      split_list(family_info(of).special_cases),
      [&](const std::string& nested) { return is_special_case(family, nested); });
}

bool has_same_rows(const Model& one, const Model& other) {
  const auto same_statistic = [&](std::string_view name) {
    const double a = statistic(one, name);
    const double b = statistic(other, name);
    return std::isnan(a) ? std::isnan(b) : std::abs(a - b) <= 1e-9 * std::abs(a);
  };
  return std::ranges::all_of(std::array{"n", "weighted_n", "weighted_events", "last_event",
                                        "follow_up", "expected_events"},
                             same_statistic) &&
         one.setting(kEntry) == other.setting(kEntry) &&
         one.setting(kTimeUpper) == other.setting(kTimeUpper);
}

/// The column that a term of one plain variable reads, or "".
std::string sole_input(const Model& model, const DesignColumn& column) {
  if (column.atoms.size() != 1 || column.atoms[0].expression.kind != Expression::Kind::input)
    return "";
  return lower_case(model.encoding.inputs[column.atoms[0].expression.input].name);
}

/// A term is held by its namesake, by a factor of the same column, or, if linear, by a spline of
/// it.
bool holds(const Model& larger, const Design& design, const Model& smaller,
           const DesignColumn& term) {
  const std::string input = sole_input(smaller, term);
  return std::ranges::any_of(design.columns, [&](const DesignColumn& column) {
    if (lower_case(column.name) == lower_case(term.name)) return true;
    if (term.is_intercept())
      return column.atoms.size() == 1 && column.atoms[0].kind == Atom::Kind::level;
    if (input.empty() || sole_input(larger, column) != input) return false;
    return column.atoms[0].kind == Atom::Kind::level ||
           (column.atoms[0].kind == Atom::Kind::spline && term.atoms[0].kind == Atom::Kind::number);
  });
}

std::string unmatched_term(const Model& smaller, const Model& larger) {
  for (const Design& design : smaller.encoding.designs) {
    const auto match = std::ranges::find(larger.encoding.designs, design.spec.name,
                                         [](const Design& d) { return d.spec.name; });
    const Design none{.spec = design.spec};
    const Design& other = match == larger.encoding.designs.end() ? none : *match;
    for (const DesignColumn& term : design.columns) {
      const bool renamed_parameter = &other == &none && term.is_intercept();
      if (!renamed_parameter && !holds(larger, other, smaller, term))
        return concat("only the smaller has ", term.name, " in ", design.spec.name);
    }
    const auto same_offset = [&](const DesignColumn& offset) {
      return std::ranges::count(design.offsets, offset.name, &DesignColumn::name) > 0;
    };
    if (other.offsets.size() != design.offsets.size() ||
        !std::ranges::all_of(other.offsets, same_offset))
      return "their offsets differ";
  }
  return "";
}

/// What the larger model holds fixed, the smaller must hold at the same value.
std::string unmatched_constraint(const Model& smaller, const Model& larger) {
  const std::vector<Coefficient> own = list_coefficients(smaller);
  for (const Coefficient& held : list_coefficients(larger)) {
    const auto same = [&](const Coefficient& c) {
      return c.fixed && c.part == held.part && c.term == held.term &&
             std::abs(c.estimate - held.estimate) < 1e-9;
    };
    if (held.fixed && std::ranges::none_of(own, same))
      return concat("only the larger fixes ", held.part, ":", held.term, " at ",
                    format_rounded(held.estimate, 4));
  }
  return "";
}

bool is_maximum_likelihood(const Model& model) {
  return model.report.tables.empty() && !model.setting(kLatencyModel).starts_with("aft_") &&
         std::ranges::all_of(
             std::array{&kMethod, &kPenalty, &kIncidenceModel},
             [&](const Option* option) { return model.setting(*option) == option->default_value; });
}

/// An option that changes the likelihood itself, on which the two disagree.
std::string_view unmatched_baseline(const Model& one, const Model& other) {
  for (const Option* option : {&kStrata, &kTies, &kIncidenceRow, &kOddsRate}) {
    if (one.setting(*option) != other.setting(*option)) return option->name;
  }
  const Column* tail = one.report.statistics.find("tail");
  const Column* other_tail = other.report.statistics.find("tail");
  return tail != nullptr && other_tail != nullptr && tail->cell_text(0) != other_tail->cell_text(0)
             ? kTail.name
             : "";
}

/// Above 1, or above 0 as a log or a difference, each figure favours the second model.
Table pseudo_bayes_factor(const Model& first, const Model& second) {
  if (!has_same_rows(first, second))
    fail(Fault::argument,
         "A pseudo Bayes factor needs models of the same rows and outcomes. Drop the rows that "
         "only one of them can use.");
  const double gain = statistic(second, "lpml") - statistic(first, "lpml");
  Table table;
  table.add_cell("pseudo_bayes_factor", std::exp(gain));
  table.add_cell("log_pseudo_bayes_factor", gain);
  for (const char* name : {"waic", "dic"})
    table.add_cell(concat(name, "_difference"), statistic(first, name) - statistic(second, name));
  table.add_cell("converged", statistic(first, "converged") * statistic(second, "converged"),
                 ColumnKind::flag);
  return table;
}

bool adds_cure(const Model& smaller, const Model& larger) {
  return larger.has_cure() && !larger.is_fixed(0) &&
         (!smaller.has_cure() ||
          (smaller.report.cure_fraction.first_number("estimate") < 1e-12 && smaller.is_fixed(0)));
}

}  // namespace

std::string why_not_nested(const Model& smaller, const Model& larger) {
  if (std::isnan(statistic(smaller, "n") + statistic(larger, "n")))
    return "one was specified, not fitted";
  if (smaller.cluster || larger.cluster) return "the test does not hold for random effects";
  if (!is_maximum_likelihood(smaller) || !is_maximum_likelihood(larger))
    return "the test holds only for fits by plain maximum likelihood";
  if (const std::string_view option = unmatched_baseline(smaller, larger); !option.empty())
    return concat("their values of ", option, " differ");
  if (!has_same_rows(smaller, larger)) return "they were fitted to different rows or outcomes";
  if (!smaller.setting(kCluster).empty() || !larger.setting(kCluster).empty())
    return "the test does not hold for clustered rows";
  if (!(statistic(larger, "parameters") > statistic(smaller, "parameters")))
    return "the second must have more parameters";
  if (!is_special_case(smaller.setting(kLatencyModel), larger.setting(kLatencyModel)))
    return "the first latency_model is not a special case of the second, in the same parameters";
  if (adds_cure(smaller, larger)) {
    if (larger.structure != Structure::mixture || larger.latency->is_stepped())
      return "only a parametric mixture holds the model without cure";
    if (!larger.encoding.designs[0].inputs.empty())
      return "when nobody is cured, incidence covariates mean nothing; test with incidence 1";
  } else if (smaller.structure != larger.structure) {
    return "their structures differ";
  } else if (smaller.has_cure() && smaller.link != larger.link &&
             !smaller.encoding.designs[0].inputs.empty()) {
    return "their links differ";
  }
  if (!larger.latency->is_stepped() && !smaller.latency->breaks().empty() &&
      !std::ranges::includes(larger.latency->breaks(), smaller.latency->breaks())) {
    return "the second lacks some knots of the first";
  }
  const std::string term = unmatched_term(smaller, larger);
  return term.empty() ? unmatched_constraint(smaller, larger) : term;
}

Table likelihood_ratio_test(const Model& smaller, const Model& larger) {
  if (smaller.posterior() != nullptr && larger.posterior() != nullptr)
    return pseudo_bayes_factor(smaller, larger);
  if (smaller.is_bayesian() || larger.is_bayesian())
    fail(Fault::argument,
         "A pseudo Bayes factor needs two sampled models. Fit both with method mcmc.");
  if (const std::string reason = why_not_nested(smaller, larger); !reason.empty()) {
    fail(Fault::argument, "A likelihood-ratio test needs nested models, but ", reason, ".");
  }
  const char* maximised = larger.setting(kTies) == "efron" ? "efron_loglik" : "loglik";
  const double gain = statistic(larger, maximised) - statistic(smaller, maximised);
  if (gain < -1e-4)
    fail(Fault::argument,
         "The larger model fits worse, so the two are not nested, or it missed its maximum.");
  const double chi_squared = gain < 1e-6 ? 0 : 2 * gain;
  const double df = statistic(larger, "parameters") - statistic(smaller, "parameters");
  const std::string_view family = smaller.setting(kLatencyModel);
  const bool adds_p =
      larger.setting(kLatencyModel) == "genf" && family != "genf" && family != "loglogistic";
  const bool boundary = adds_cure(smaller, larger) || adds_p;
  const double p = chi_squared_p_value(chi_squared, df);

  Table table;
  table.add_cell("statistic", chi_squared);
  table.add_cell("df", df);
  table.add_cell("boundary", boundary ? 1 : 0, ColumnKind::flag);
  table.add_cell("p", boundary ? (p + chi_squared_p_value(chi_squared, df - 1)) / 2 : p);
  return table;
}

}  // namespace plateau
