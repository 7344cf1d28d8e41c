#include "estimators/step_baseline/rows.hpp"

#include "numerics/pack.hpp"

namespace plateau {
PLATEAU_ISA_BEGIN
namespace {

using J = Jet<Pack, kStepVariables>;

/// Beyond this a hazard ratio only says "certain", and its square must stay finite.
constexpr double kLargestLogHazardRatio = 250;

template <Structure kStructure>
J row_log_likelihood(const StepRows& rows, Mask had_event, Pack a, Pack b, Pack baseline) {
  const Pack capped = min(b, kLargestLogHazardRatio);
  const Pack ratio = exp(capped);
  const J log_survival = -(J::variable(kL, baseline) * J::of(kB, {ratio, ratio, ratio}));
  const J log_density = J::variable(kB, capped) + log_survival;
  if constexpr (kStructure == Structure::none) {
    return select(had_event, log_density, log_survival);
  } else {
    const auto shares = Shares<J>::from(log_incidence(rows.link, a));
    const J log_population =
        log_population_survival(kStructure, shares, log_survival, rows.damping);
    return select(had_event,
                  log_population_density(kStructure, shares, log_density, log_population),
                  log_population);
  }
}

template <Structure kStructure>
[[gnu::flatten]] double sum_rows(const StepRows& rows, StepDerivatives& out) {
  Pack total = 0.0;
  for (std::size_t i = 0; i < rows.count; i += kLanes) {
    const auto load = [&](const double* values) { return Pack::load(values + i, rows.count - i); };
    const Pack weight = load(rows.weight);
    const J row =
        row_log_likelihood<kStructure>(rows, load(rows.event) > 0.0, load(rows.variables[kA]),
                                       load(rows.variables[kB]), load(rows.variables[kL]));
    total = total + weight * row.value;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < row.gradient.size(); ++k) {
      (weight * row.gradient[k]).store(&out.score[k][i]);
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < row.hessian.size(); ++k) {
      (-weight * row.hessian[k]).store(&out.information[k][i]);
    }
  }
  return sum_of_lanes(total);
}

double at_risk(const StepRows& rows, StepDerivatives& out) {
  return rows.structure == Structure::none ? sum_rows<Structure::none>(rows, out)
                                           : sum_rows<Structure::mixture>(rows, out);
}

[[gnu::flatten]] double cured(const StepRows& rows, StepDerivatives& out) {
  Pack total = 0.0;
  for (std::size_t i = 0; i < rows.count; i += kLanes) {
    const Pack weight = Pack::load(rows.weight + i, rows.count - i);
    const Pack a = Pack::load(rows.variables[kA] + i, rows.count - i);
    const Taylor<Pack> log_cured = log_incidence(rows.link, a).upper;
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
