#include "evaluation/proportional_hazards.hpp"

#include "estimators/bayesian/options.hpp"
#include "estimators/clustered/marginal.hpp"
#include "estimators/clustered/random_effects.hpp"
#include "estimators/external/table.hpp"
#include "estimators/fit.hpp"
#include "estimators/named_values.hpp"
#include "estimators/refitter.hpp"
#include "estimators/step_baseline/request.hpp"
#include "evaluation/accuracy.hpp"
#include "nonparametric/kaplan_meier.hpp"
#include "numerics/chi_squared.hpp"
#include "numerics/ranking.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

Model fit_cox(Analysis& analysis) {
  const Model& model = analysis.model();
  Encoding encoding = model.encoding;
  if (!model.has_latency_terms() || !model.setting(kStrata).empty())
    fail(Fault::option,
         "Proportional hazards cannot be tested in a kernel or neural latency, or with option "
         "strata.");
  encoding.designs.resize(model.latency_design() + 1);
  std::size_t index = 0;
  for (Design& design : encoding.designs) {
    std::vector<DesignColumn> selected;
    for (const DesignColumn& column : design.columns) {
      if (model.coefficients[index++] != 0 || !model.is_selected()) selected.push_back(column);
    }
    design.columns = std::move(selected);
    design.spec.keeps_origin = false;
  }
  Design& latency = encoding.designs.back();
  std::erase_if(latency.columns, [](const DesignColumn& column) { return column.is_intercept(); });
  latency.spec.baseline_is_intercept = latency.has_constant = true;
  if (latency.columns.empty())
    fail(Fault::option, "The latency has no covariates, so there are no hazard ratios to check.");

  Refitter refitter(analysis.study(), analysis.data(), analysis.options.options());
  for (const Option* option :
       {&kLatencyModel, &kMethod, &kPenalty, &kExternal, &kTail, &kTies, &kStart, &kCluster,
        &kCorrelation, &kEquations, &kRandomEffects, &kNeighbours})
    refitter.options().set(*option, "");
  refitter.options().set(kStructure, model.has_cure() ? "mixture" : "none");
  if (model.link == Link::identity) refitter.options().set(kLink, "");
  return refitter.fit(analysis.cases().weight, analysis.job, &encoding);
}

/// The score and information of coefficients b + c g(t), at c = 0. Index j is b's, and size + j is
/// c's.
NewtonSystem trend_system(const Study& study, const Model& cox, Job& job) {
  const Cases& cases = study.cases();
  const std::vector<DesignColumn>& columns = cox.encoding.designs.back().columns;
  const std::size_t size = columns.size();
  const SurvivalCurve curve(cases);
  std::vector<Range> ties;
  for_each_tie(cases.time, [&](Range tie) { ties.push_back(tie); });

  NewtonSystem system(2 * size);
  double at_risk = 0;
  std::vector<double> x(size);
  std::vector<double> sums(size);
  Matrix squares(size, size);
  for (std::size_t k = ties.size(); k-- > 0;) {
    if (k % kCasesPerTask == 0) job.report("Testing", 1 - as_number(k) / as_number(ties.size()));
    const double g =
        0.5 - (k == 0 ? 1 : curve.points()[k - 1].estimate);  // time on the scale of Kaplan-Meier
    const auto add_score = [&](double weight, std::span<const double> values) {
      add_scaled(system.gradient, weight, values);
      add_scaled(std::span(system.gradient).subspan(size), g * weight, values);
    };
    double events = 0;
    for (std::size_t i = ties[k].begin; i < ties[k].end; ++i) {
      const Curves curves = study.curves(i, cox);
      for (std::size_t j = 0; j < size; ++j)
        x[j] = columns[j].value(study.patient(i)) - columns[j].centre;
      const double ratio = std::exp(cox.encoding.designs.back().predictor(
          study.patient(i), &cox.coefficients[cox.coefficients.size() - size]));
      const double risk =
          cases.weight[i] * ratio * posterior_uncured(curves, cases.time[i], cases.event[i] != 0);
      at_risk += risk;
      add_scaled(sums, risk, x);
      for (std::size_t j = 0; j < size; ++j) add_scaled(squares.column(j), risk * x[j], x);
      add_score(cases.weight[i] * cases.event[i], x);
      events += cases.weight[i] * cases.event[i];
    }
    if (events == 0) continue;
    add_score(-events / at_risk, sums);
    for (std::size_t j = 0; j < size; ++j) {
      for (std::size_t h = 0; h < size; ++h)
        x[h] = events * (squares(h, j) - sums[h] * sums[j] / at_risk) / at_risk;
      add_scaled(system.information.column(j), 1, x);
      add_scaled(system.information.column(j).subspan(size), g, x);
      add_scaled(system.information.column(size + j).subspan(size), g * g, x);
    }
  }
  system.information.mirror_lower();
  return system;
}

/// For the trends of the coefficients in `term`, allowing for all the coefficients being estimated.
ChiSquared test_trends(const NewtonSystem& system, Range term) {
  const std::size_t size = system.gradient.size() / 2;
  const auto index = [&](std::size_t k) { return k < size ? k : k + term.begin; };
  Matrix information(size + term.size(), size + term.size());
  std::vector<double> score(information.rows());
  for (std::size_t j = 0; j < score.size(); ++j) {
    score[j] = j < size ? 0 : system.gradient[index(j)];
    for (std::size_t h = 0; h < score.size(); ++h)
      information(h, j) = system.information(index(h), index(j));
  }
  ChiSquared test = quadratic_test(information, score);
  test.df = std::min(as_number(term.size()), test.df - as_number(size));
  return test;
}

}  // namespace

Table proportional_hazards_test(Analysis& analysis) {
  const Study& study = analysis.study();
  const std::string_view obstacle = study.is_relative()
                                        ? "It does not allow for background mortality."
                                        : why_not_followed_from_start(study);
  if (!obstacle.empty()) fail(Fault::option, "Proportional hazards cannot be tested. ", obstacle);
  const Model cox = fit_cox(analysis);
  const NewtonSystem system = trend_system(study, cox, analysis.job);

  RowWriter table({words("term"), "statistic", "df", "p"});
  const auto add = [&](std::string_view name, Range term) {
    const ChiSquared test = test_trends(system, term);
    table.add({name, test.statistic, test.df, test.p()});
  };
  const Design& latency = cox.encoding.designs.back();
  for (const Range term : latency.terms()) add(latency.columns[term.begin].term, term);
  add("(all)", {0, latency.columns.size()});
  return table.finish();
}

}  // namespace plateau
