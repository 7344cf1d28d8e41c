#include "evaluation/effects.hpp"

#include "estimators/refitter.hpp"
#include "model/replicates.hpp"
#include "numerics/chi_squared.hpp"
#include "resampling/resampler.hpp"

namespace plateau {
namespace {

double wald_p(const Matrix& covariance, const std::vector<Coefficient>& all, Range term) {
  if (covariance.rows() == 0) return kMissing;
  Matrix block(term.size(), term.size());
  std::vector<double> estimates(term.size());
  for (std::size_t j = 0; j < term.size(); ++j) {
    estimates[j] = all[term.begin + j].estimate;
    std::ranges::copy(covariance.column(term.begin + j).subspan(term.begin, term.size()),
                      block.column(j).begin());
  }
  return quadratic_test(block, estimates).p();
}

/// The factor whose level a column stands for, if that is all it is.
const Input* factor_of(const DesignColumn& column, const Encoding& encoding) {
  const bool is_level = column.atoms.size() == 1 && column.atoms[0].kind == Atom::Kind::level;
  return is_level ? &encoding.inputs[column.atoms[0].expression.input] : nullptr;
}

std::string level_label(const DesignColumn& column, const Encoding& encoding) {
  const Input* factor = factor_of(column, encoding);
  if (factor == nullptr) return column.name == column.term ? "" : column.name;
  return factor->level_name(static_cast<std::size_t>(
      std::ranges::find(factor->levels, column.atoms[0].level) - factor->levels.begin()));
}

Effect effect_of(const Coefficient& coefficient, const Inference& inference) {
  const auto shown = [&](double value) { return coefficient.is_log ? std::exp(value) : value; };
  const bool diverged = coefficient.diverged;
  return {.part = coefficient.part,
          .variable = "",
          .level = "",
          .measure = coefficient.is_log ? coefficient.scale.substr(4)
                                        : concat(coefficient.scale, " coefficient"),
          .estimate = diverged ? kMissing : shown(coefficient.estimate),
          .interval = {shown(inference.interval.lower), shown(inference.interval.upper)},
          .p = inference.p,
          .obstacle = diverged ? "No finite estimate" : ""};
}

Effect without_figures(const Effect& effect, std::string_view obstacle) {
  return {.part = effect.part,
          .variable = effect.variable,
          .level = effect.level,
          .measure = effect.measure,
          .obstacle = obstacle};
}

/// The encoding with no term but that of `kept`, beside the intercepts and the offsets.
Encoding with_only(Encoding encoding, const std::string& kept) {
  for (Design& design : encoding.designs) {
    std::erase_if(design.columns, [&](const DesignColumn& column) {
      return !design.is_part_of_constant(column) && column.term != kept;
    });
  }
  return encoding;
}

std::vector<RowWriter::Cell> figures(const Effect& effect) {
  return {effect.estimate, effect.interval.lower, effect.interval.upper, effect.p,
          effect.p_overall};
}

/// Whether a latency term's covariate also bends the curve's shape, so that no one ratio describes
/// it.
bool varies_with_time(const DesignColumn& column, const Model& model) {
  std::vector<std::size_t> inputs;
  column.list_inputs(inputs);
  const auto shares_an_input = [&](const Design& design) {
    return std::ranges::any_of(design.columns, [&](const DesignColumn& other) {
      std::vector<std::size_t> others;
      other.list_inputs(others);
      return std::ranges::find_first_of(inputs, others) != inputs.end();
    });
  };
  return std::ranges::any_of(std::span(model.encoding.designs).subspan(model.latency_design() + 1),
                             shares_an_input);
}

struct Estimates {
  explicit Estimates(const Model& model)
      : coefficients(list_coefficients(model)),
        inferences(infer(model, coefficients)),
        covariance(model.uncertainty.coverage() == Coverage::nothing
                       ? Matrix()
                       : coefficient_covariance(model)) {}

  std::vector<Coefficient> coefficients;
  std::vector<Inference> inferences;
  Matrix covariance;
};

void add_term(const Model& model, const Estimates& estimates, std::size_t part, Range term,
              std::vector<Effect>& effects) {
  const Design& design = model.encoding.designs[part];
  const DesignColumn& leader = design.columns[term.begin];
  if (design.is_part_of_constant(leader)) return;
  const std::size_t first = model.encoding.first_coefficient(part);
  const auto is_zero = [](double x) { return x == 0; };
  if (model.is_selected() &&
      std::ranges::all_of(std::span(model.coefficients).subspan(first + term.begin, term.size()),
                          is_zero))
    return;
  const Input* factor = factor_of(leader, model.encoding);
  const bool varies = part == model.latency_design() && varies_with_time(leader, model);
  const double p_overall = term.size() == 1 ? estimates.inferences[first + term.begin].p
                                            : wald_p(estimates.covariance, estimates.coefficients,
                                                     {first + term.begin, first + term.end});
  for (std::size_t j = term.begin; j < term.end; ++j) {
    Effect effect = effect_of(estimates.coefficients[first + j], estimates.inferences[first + j]);
    effect.variable = factor != nullptr ? factor->name : leader.term;
    effect.level = level_label(design.columns[j], model.encoding);
    effect.p_overall = p_overall;
    if (varies) effect = without_figures(effect, "Varies with time");
    if (j == term.begin && factor != nullptr) {
      const double none = estimates.coefficients[first + j].is_log ? 1 : 0;
      effects.push_back({effect.part,
                         effect.variable,
                         factor->level_name(0),
                         effect.measure,
                         true,
                         none,
                         {},
                         kMissing,
                         effect.p_overall});
    }
    effects.push_back(std::move(effect));
  }
}

Table side_by_side(const std::vector<Effect>& effects, const std::vector<Effect>* alone) {
  std::vector<Heading> headings = effect_headings();
  if (alone != nullptr)
    headings.insert(headings.end(), {"univariable", "univariable_lower", "univariable_upper",
                                     "univariable_p", "univariable_p_overall"});
  headings.push_back(words("note"));
  RowWriter table(headings);
  for (std::size_t k = 0; k < effects.size(); ++k) {
    std::vector<RowWriter::Cell> cells = labels_and_figures(effects[k]);
    if (alone != nullptr) std::ranges::copy(figures((*alone)[k]), std::back_inserter(cells));
    cells.emplace_back(effects[k].obstacle);
    table.add(cells);
  }
  return table.finish();
}

}  // namespace

std::vector<RowWriter::Cell> labels_and_figures(const Effect& effect) {
  std::vector<RowWriter::Cell> cells{effect.part, effect.variable, effect.level, effect.measure,
                                     effect.is_reference ? 1.0 : 0.0};
  std::ranges::copy(figures(effect), std::back_inserter(cells));
  return cells;
}

std::vector<Heading> effect_headings() {
  return {words("part"),
          words("variable"),
          words("level"),
          words("measure"),
          flags("reference"),
          "estimate",
          "lower",
          "upper",
          "p",
          "p_overall"};
}

std::vector<Effect> effects_of(const Model& model) {
  const Estimates estimates(model);
  std::vector<Effect> effects;
  for (std::size_t part = 0; part <= model.latency_design(); ++part) {
    for (const Range term : model.encoding.designs[part].terms())
      add_term(model, estimates, part, term, effects);
  }
  return effects;
}

bool has_univariable_effects(const Analysis& analysis) {
  // Refitting a selected or a borrowing model with one term would answer another question.
  return analysis.has_data() && analysis.model().report.tables.empty();
}

std::vector<Effect> univariable_effects(Analysis& analysis) {
  const Model& model = analysis.model();
  std::vector<std::string> terms;
  for (std::size_t part = 0; part <= model.latency_design(); ++part) {
    for (const DesignColumn& column : model.encoding.designs[part].columns) {
      if (column.atoms.size() == 1 && std::ranges::count(terms, column.term) == 0)
        terms.push_back(column.term);
    }
  }
  const Study& study = analysis.study();
  Refitter refitter(study, analysis.data(), analysis.options.options());
  refitter.keep_uncertainty();
  refitter.free_slopes();
  std::vector<std::vector<Effect>> found(terms.size());
  for_each_refit(terms.size(), analysis.data().row_count(), "Screening", analysis.job,
                 [&](std::size_t k, Job& job) {
                   const Encoding encoding = with_only(model.encoding, terms[k]);
                   if (const auto alone = refitter.try_fit(study.cases().weight, job, &encoding))
                     found[k] = effects_of(*alone);
                 });
  std::vector<Effect> effects = effects_of(model);
  for (Effect& effect : effects) {
    Effect match = without_figures(effect, "Not fitted alone");
    for (const std::vector<Effect>& candidates : found) {
      const auto same = std::ranges::find_if(candidates, [&](const Effect& other) {
        return other.part == effect.part && other.variable == effect.variable &&
               other.level == effect.level;
      });
      if (same != candidates.end()) match = *same;
    }
    effect = std::move(match);
  }
  return effects;
}

Table multivariable_figures(Analysis& analysis) {
  return side_by_side(effects_of(analysis.model()), nullptr);
}

Table effects_figures(Analysis& analysis) {
  if (!has_univariable_effects(analysis)) return multivariable_figures(analysis);
  const std::vector<Effect> alone = univariable_effects(analysis);
  return side_by_side(effects_of(analysis.model()), &alone);
}

}  // namespace plateau
