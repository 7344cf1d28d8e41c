#include "report/summary.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "estimators/clustered/marginal.hpp"
#include "estimators/clustered/random_effects.hpp"
#include "estimators/fit.hpp"
#include "estimators/parametric/setup.hpp"
#include "estimators/step_baseline/request.hpp"
#include "report/model_tables.hpp"
#include "report/wording.hpp"
#include "table/row_writer.hpp"
#include "table/table_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kLineWidth = 100;

std::string hundredths(double value) { return format_number(std::round(value * 100) / 100); }

std::string wrapped(std::string_view text) {
  std::string lines;
  for (std::string_view indent; !text.empty(); indent = "  ") {
    const std::size_t room = kLineWidth - indent.size();
    const std::size_t cut =
        text.size() <= room ? text.size() : std::min(text.rfind(' ', room), text.size());
    lines += concat(indent, text.substr(0, cut), "\n");
    text.remove_prefix(std::min(cut + 1, text.size()));
  }
  return lines;
}

std::string description(const Model& model) {
  if (model.setting(kIncidenceModel) == "kernel") return "kernel estimates of both parts";
  if (!model.has_latency_terms())
    return concat("neural, latency_model ", model.setting(kLatencyModel));
  std::string text = concat(
      model.has_cure()
          ? concat(model.setting(model.is_learnt() ? kIncidenceModel : kLink), " incidence, ")
          : "",
      model.setting(kLatencyModel), " latency");
  if (const Column* ties = model.report.statistics.find("ties"))
    text += ties->cell_text(0) == "efron" ? ", Efron ties" : ", Breslow ties";
  if (const Column* tail = model.report.statistics.find("tail");
      tail != nullptr && tail->cell_text(0) != "zero")
    text += concat(", ", tail->cell_text(0), " tail");
  for (const Option* option :
       {&kOddsRate, &kStrata, &kPenalty, &kMethod, &kCorrelation, &kRandomEffects}) {
    if (model.setting(*option) != option->default_value)
      text += printable(concat(", ", option->name, " ", model.setting(*option)));
  }
  return text;
}

std::string held_out_line(const Model& model) {
  const Table& statistics = model.report.statistics;
  return concat(
      "On held-out rows: log-likelihood ", hundredths(statistics.first_number("held_out_loglik")),
      " (", hundredths(statistics.first_number("constant_loglik")), " with nothing learnt)",
      model.has_cure() ? concat(", AUC for cure status ",
                                format_rounded(statistics.first_number("held_out_auc"), 3))
                       : "",
      "\n");
}

std::string chain_lines(const Model& model) {
  const auto statistic = [&](std::string_view name) {
    return model.report.statistics.first_number(name);
  };
  return concat(statistic("draws"), " draws; largest R-hat ", format_rounded(statistic("r_hat"), 4),
                ", least effective size ", std::round(statistic("ess")), "\n", "LPML ",
                hundredths(statistic("lpml")), ", WAIC ", hundredths(statistic("waic")), ", DIC ",
                hundredths(statistic("dic")), "\n");
}

std::string counts(const Model& model) {
  const auto statistic = [&](std::string_view name) {
    return model.report.statistics.first_number(name);
  };
  std::string text = concat(statistic("n"), " rows, ", statistic("events"), " events");
  if (statistic("subjects") > 0) text += concat(", ", statistic("subjects"), " subjects");
  if (statistic("expected_events") >= 0)
    text += concat(model.life_table ? " (" : " (roughly ",
                   format_rounded(statistic("expected_events"), 4),
                   " expected from background mortality)");
  if (statistic("clusters") > 0 && !(statistic("bootstrap") > 0))
    text += concat(model.cluster ? ", in " : ", sandwich errors over ", statistic("clusters"),
                   model.report.tables.contains("regions") ? " regions" : " clusters");
  if (statistic("bootstrap") > 0)
    text += concat(", intervals from ", statistic("bootstrap"), " bootstrap replicates");
  if (statistic("dropped") > 0) text += concat(", ", statistic("dropped"), " rows dropped");
  if (statistic("weighted_n") != statistic("n")) {
    text += concat(", total weight ", format_rounded(statistic("weighted_n"), 6));
  }
  return text;
}

std::string heading(const Model& model) {
  constexpr std::array kTitles{"Mixture cure model", "Non-mixture cure model",
                               "Survival model without cure"};
  const auto statistic = [&](std::string_view name) {
    return model.report.statistics.first_number(name);
  };
  std::string text = kTitles[static_cast<std::size_t>(model.structure)];
  text += concat(": ", description(model), "\n");
  if (std::isnan(statistic("n"))) return text + "Its coefficients were specified, not fitted.\n";
  text += counts(model);
  if (model.is_learnt() && statistic("converged") != 0)
    return concat(text, "\n", held_out_line(model));
  if (!model.has_latency_terms()) return text + '\n';
  text += concat("; ", statistic("converged") != 0 ? "converged" : "NOT CONVERGED",
                 model.is_selected() || model.is_bayesian()
                     ? ""
                     : concat(" after ", statistic("iterations"), " steps"),
                 "\n");
  if (model.posterior() != nullptr) return text + chain_lines(model);
  if (!std::isnan(statistic("loglik"))) {
    text += concat("Log-likelihood ", hundredths(statistic("loglik")), ", AIC ",
                   hundredths(statistic("aic")), ", BIC ", hundredths(statistic("bic")), ", HQIC ",
                   hundredths(statistic("hqic")), "\n");
  }
  if (!std::isnan(statistic("latency_correlation")))
    text += concat("Working correlation ",
                   model.has_cure() ? concat(format_rounded(statistic("incidence_correlation"), 3),
                                             " in the incidence, and ")
                                    : "",
                   format_rounded(statistic("latency_correlation"), 3), " in the latency\n");
  if (model.is_selected())
    text += concat("Selected ", statistic("selected"), " of ", statistic("candidates"),
                   " columns. The others have coefficients of 0, and are not shown\n");
  return text;
}

std::string cure_lines(const Model& model) {
  const auto cure = [&](std::string_view name) {
    return model.report.cure_fraction.first_number(name);
  };
  const std::string interval =
      std::isnan(cure("lower"))
          ? "no interval"
          : concat(format_rounded(100 * model.level(), 6),
                   model.is_bayesian() && model.report.replicates.row_count() == 0
                       ? "% credible interval "
                       : "% CI ",
                   percent(cure("lower")), " to ", percent(cure("upper")));
  std::string text =
      concat("\nCure fraction: ", percent(cure("estimate") < 1e-6 ? 0 : cure("estimate")), " (",
             interval, ")\n");
  if (std::isnan(cure("kaplan_meier"))) return text;
  return concat(text, "Kaplan-Meier survival at the end of follow-up (time ",
                format_rounded(model.follow_up, 4), "): ", percent(cure("kaplan_meier")), "\n");
}

Table leaves_of(const Table& tree) {
  const auto column = [&](std::string_view name) -> const Column& {
    return tree.at(name, "the summary");
  };
  RowWriter leaves({"n", "cure", words("rule")});
  for (std::size_t row = 0; row < tree.row_count(); ++row) {
    if (column("leaf").numbers[row] != 0)
      leaves.add(
          {column("n").numbers[row], column("cure").numbers[row], column("rule").cell_text(row)});
  }
  return leaves.finish();
}

/// What was sampled beside the coefficients, the cure fraction and the log-likelihood.
std::string extra_lines(const Model& model) {
  const Table& all = *model.posterior();
  std::vector<uint32_t> rows;
  for (auto row = static_cast<uint32_t>(model.coefficients.size());
       row + (model.has_cure() ? 2 : 1) < all.row_count(); ++row)
    rows.push_back(row);
  if (rows.empty()) return "";
  Table shown;
  for (const char* name : {"parameter", "estimate", "se", "lower", "upper"})
    shown.add(all.at(name, "the summary").select(rows));
  return concat("\nOther unknowns\n", to_text(shown));
}

/// One part's coefficients. Where they are log ratios, the limits shown are those of the ratio.
std::string part_lines(const Model& model, const Table& all, std::string_view part,
                       std::string_view title) {
  const auto column = [&](std::string_view name) -> const Column& {
    return all.at(name, "the summary");
  };
  std::vector<std::size_t> rows;
  std::vector<std::string> terms;
  std::string ratio_name;
  for (std::size_t row = 0; row < all.row_count(); ++row) {
    if (column("part").cell_text(row) != part ||
        (model.is_selected() && column("estimate").numbers[row] == 0))
      continue;
    rows.push_back(row);
    terms.push_back(column("term").cell_text(row) +
                    (column("fixed").numbers[row] != 0 ? " (fixed)" : ""));
    if (!column("ratio").is_missing(row) && part != "baseline")
      ratio_name = column("scale").cell_text(row).substr(4);
  }
  if (rows.empty()) return "";
  Table shown;
  shown.add(text_column("term", terms));
  const auto show = [&](std::string_view name, std::string as) {
    std::vector<double> values;
    values.reserve(rows.size());
    for (const std::size_t row : rows) values.push_back(column(name).numbers[row]);
    shown.add(number_column(std::move(as), values));
  };
  show("estimate", "estimate");
  const bool has_errors = model.uncertainty.coverage() != Coverage::nothing ||
                          (model.report.replicates.row_count() > 0 && !model.is_selected());
  if (has_errors) show("se", "se");
  if (!ratio_name.empty()) show("ratio", ratio_name);
  if (has_errors) {
    const std::string coverage = format_rounded(100 * model.level(), 6);
    show(ratio_name.empty() ? "lower" : "ratio_lower", concat("lower ", coverage, "%"));
    show(ratio_name.empty() ? "upper" : "ratio_upper", concat("upper ", coverage, "%"));
    show("p", "p");
  }
  if (all.find("selected_share") != nullptr) show("selected_share", "selected in replicates");
  if (part == "baseline") show("ratio", "exp(estimate)");
  return concat("\n", title, "\n", to_text(shown));
}

}  // namespace

std::vector<std::string> summary_sentences(const Model& model) {
  const std::string text =
      heading(model) + (model.report.cure_fraction.row_count() > 0 ? cure_lines(model) : "");
  std::vector<std::string> sentences;
  for (const auto line : std::views::split(text, '\n')) {
    if (!line.empty())
      sentences.push_back(
          concat(std::string(line.begin(), line.end()), line.back() == '.' ? "" : "."));
  }
  return sentences;
}

std::string text_summary(const Model& model) {
  std::string text = heading(model);
  if (!model.report.warnings.empty()) text += '\n';
  for (const Warning& warning : model.report.warnings) {
    text += wrapped(printable(concat("Warning (", warning.code, "): ", warning.message)));
  }
  if (model.report.cure_fraction.row_count() > 0) text += cure_lines(model);
  const Table coefficients = model_table(model, "coefficients");
  text += part_lines(model, coefficients, "incidence", "Incidence: the chance of being uncured");
  text += part_lines(model, coefficients, "latency",
                     model.structure == Structure::mixture
                         ? "Latency: time to the event among the uncured"
                         : "Latency: time to the event");
  if (model.setting(kLatencyModel) != "pspline")
    text += part_lines(model, coefficients, "baseline", "The distribution's other parameters");
  if (model.posterior() != nullptr) text += extra_lines(model);
  for (const auto& [name, title] : {std::pair("external", "External survival probabilities"),
                                    std::pair("bandwidths", "Cure probability by the covariate"),
                                    std::pair("random_effects", "The clusters' effects"),
                                    std::pair("tuning", "What the learner chose")}) {
    if (model.report.tables.contains(name))
      text += concat("\n", title, "\n", to_text(model.report.tables.at(name)));
  }
  if (model.report.tables.contains("tree"))
    text += concat("\nThe tree's leaves\n", to_text(leaves_of(model.report.tables.at("tree"))));
  if (model.report.profile.row_count() > 0)
    text += concat("\nProfile-likelihood intervals\n", to_text(model.report.profile));
  return text;
}

std::string json_summary(const Model& model) {
  std::string json = concat("{\n\"statistics\": ", row_to_json(model.report.statistics, 0));
  for (const std::string_view name : {"coefficients", "cure_fraction", "warnings"}) {
    json += concat(",\n\"", name, "\": ", to_json(model_table(model, name)));
  }
  if (model.report.profile.row_count() > 0)
    json += concat(",\n\"profile\": ", to_json(model.report.profile));
  for (const auto& [name, table] : model.report.tables) {
    if (name != "draws" && name != "neighbours")
      json += concat(",\n\"", name, "\": ", to_json(table));
  }
  return json + "\n}\n";
}

}  // namespace plateau
