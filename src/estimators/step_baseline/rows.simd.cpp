#include "estimators/step_baseline/rows.hpp"

#include "numerics/pack.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN
namespace {

/// log(S - (1 - p)): the chance of an event that is still to come.
template <class J>
[[gnu::noinline]] J log_still_to_come(Structure structure, const Shares<J>& shares,
                                      const J& log_latency, const J& log_survival) {
  if (structure == Structure::mixture) return shares.log_uncured + log_latency;
  const J log_remaining = log(-shares.log_cured) + log_latency;
  return log_survival + chain(log_remaining, extreme_value_tails(log_remaining.value).lower);
}

template <Transformation kForm, class J, class Load>
J row_log_likelihood(const StepRows& rows, Structure structure, const Load& load) {
  constexpr std::size_t kBaseline = has_second_predictor(kForm) ? kC + 1 : kC;
  const auto variable = [&](std::size_t k) {
    return J::variable(k, load((*rows.variables)[k].data()));
  };
  const auto find_shares = [&] {
    return Shares<J>::from(log_incidence(rows.form.link, load((*rows.variables)[kA].data())));
  };
  const Pack event = load(rows.event);
  if constexpr (kForm == Transformation::promotion) {
    const J log_cured = find_shares().log_cured;
    return log_cured * variable(kBaseline) + log(-log_cured) * event;
  } else {
    const Transformed<J> latency =
        transform(kForm, variable(kB), variable(kC), variable(kBaseline));
    if (structure == Structure::none)
      return select(event > 0.0, latency.log_density, latency.log_survival);
    const Shares<J> shares = find_shares();
    const J log_survival =
        log_population_survival(structure, shares, latency.log_survival, rows.damping);
    const J row = select(
        event > 0.0, log_population_density(structure, shares, latency.log_density, log_survival),
        log_survival);
    if (!any(event == kFinalEvent)) [[likely]] {
      return row;
    }
    return select(event == kFinalEvent,
                  log_still_to_come(structure, shares, latency.log_survival, log_survival), row);
  }
}

/// `structure_of` is a function so that the commonest models can fix it at compile time.
template <Transformation kForm, class StructureOf>
[[gnu::flatten]] double sum_rows(const StepRows& rows, StructureOf structure_of,
                                 StepDerivatives& out) {
  using J = Jet<Pack, has_second_predictor(kForm) ? 4 : 3>;
  Pack total = 0.0;
  for (std::size_t i = 0; i < rows.count; i += kLanes) {
    const auto load = [&](const double* values) { return Pack::load(values + i, rows.count - i); };
    const Pack weight = load(rows.weight);
    J row = row_log_likelihood<kForm, J>(rows, structure_of(), load);
    if (kForm != Transformation::cox || structure_of() == Structure::nonmixture)
      row.hessian.back() = row.hessian.back() - rows.damping * max(row.hessian.back(), 0.0);
    total = total + weight * row.value;
    if (rows.values != nullptr) row.value.store(&(*rows.values)[i]);
#pragma GCC unroll 10
    for (std::size_t k = 0; k < row.gradient.size(); ++k)
      (weight * row.gradient[k]).store(&out.score[k][i]);
#pragma GCC unroll 10
    for (std::size_t k = 0; k < row.hessian.size(); ++k)
      (-weight * row.hessian[k]).store(&out.information[k][i]);
  }
  return sum_of_lanes(total);
}

template <Structure kStructure>
double sum_cox_rows(const StepRows& rows, StepDerivatives& out) {
  return sum_rows<Transformation::cox>(rows, [] { return kStructure; }, out);
}

template <Transformation kForm>
double sum_other_rows(const StepRows& rows, StepDerivatives& out) {
  return sum_rows<kForm>(rows, [&] { return rows.form.structure; }, out);
}

double at_risk(const StepRows& rows, StepDerivatives& out) {
  constexpr std::array kCoxByStructure{sum_cox_rows<Structure::mixture>,
                                       sum_cox_rows<Structure::nonmixture>,
                                       sum_cox_rows<Structure::none>};
  constexpr std::array kAfterCox{sum_other_rows<Transformation::proportional_odds>,
                                 sum_other_rows<Transformation::gamma_frailty>,
                                 sum_other_rows<Transformation::ph_po>,
                                 sum_other_rows<Transformation::promotion>};
  const auto form = static_cast<std::size_t>(rows.form.transformation);
  return (form == 0 ? kCoxByStructure[static_cast<std::size_t>(rows.form.structure)]
                    : kAfterCox[form - 1])(rows, out);
}

[[gnu::flatten]] double cured(const StepRows& rows, StepDerivatives& out) {
  Pack total = 0.0;
  for (std::size_t i = 0; i < rows.count; i += kLanes) {
    const Pack weight = Pack::load(rows.weight + i, rows.count - i);
    const Pack a = Pack::load((*rows.variables)[kA].data() + i, rows.count - i);
    const Taylor<Pack> log_cured = log_incidence(rows.form.link, a).upper;
    total = total + weight * log_cured.value;
    (weight * log_cured.slope).store(&out.score[kA][i]);
    (-weight * log_cured.bend).store(&out.information[pair_index(kA, kA)][i]);
  }
  return sum_of_lanes(total);
}

constexpr StepKernels kKernels{.at_risk = at_risk, .cured = cured};

}  // namespace
PLATEAU_ISA_END

template <>
const StepKernels& compiled_step_kernels<PLATEAU_THIS_ISA>() {
  return kKernels;
}

}  // namespace plateau
