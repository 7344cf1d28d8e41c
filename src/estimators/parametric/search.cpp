#include "estimators/parametric/search.hpp"

#include <algorithm>
#include <cmath>

#include "design/thinning.hpp"

namespace plateau {
namespace {

void set_constant(const Encoding& encoding, std::size_t predictor, double value,
                  std::vector<double>& coefficients) {
  const Design& design = encoding.designs[predictor];
  std::size_t index = encoding.first_coefficient(predictor);
  for (const DesignColumn& column : design.columns)
    coefficients[index++] = design.is_part_of_constant(column) ? value : 0;
}

class Search {
 public:
  Search(const Climber& climber, const SearchPlan& plan) : climber_(&climber), plan_(&plan) {}

  /// A large sample starts from the best fit to a thinned one, if that fit is clear.
  Summit run(const ParametricLikelihood& likelihood) const {
    if (std::optional<ThinnedRows> kept = thin(likelihood.design(), likelihood.outcomes().event)) {
      Job& job = likelihood.job();
      const DesignMatrix design(likelihood.design(), kept->rows, std::move(kept->weights), job);
      const ParametricOutcomes outcomes = likelihood.outcomes().select(kept->rows, job);
      const Summit thinned = run({likelihood.form(), design, outcomes, job});
      if (thinned.is_clear()) {
        Summit summit = climber_->climb(likelihood, thinned.coefficients, plan_->fixed);
        if (summit.is_clear() || is_beyond_doubt(summit, likelihood)) return summit;
      }
    }
    return try_starts(likelihood);
  }

  /// See rivals.hpp.
  Summit challenge(const ParametricLikelihood& likelihood, Summit best) const {
    if (plan_->rivals.empty()) return best;
    Climber scout = *climber_;
    scout.settings() = hurried(scout.settings());
    const Distribution& distribution = *likelihood.form().distribution;
    Start start = distribution.info().starts(plan_->events, distribution.knots())[0];
    // While such a shape is held, the path of the climb does not depend on the unit of time.
    for (std::size_t j = 1; distribution.info().has_power_of_time && j < start.values.size(); ++j)
      start.held.push_back(j);
    double at_infinity = -kInfinity;
    for (const auto& [cure, slopes] : plan_->rivals) {
      const Summit glimpse = Search(scout, *plan_).climb_from(likelihood, start, cure, slopes);
      if (!passes(glimpse.result, best.result)) continue;
      Summit rival = climber_->climb(likelihood, glimpse.coefficients, plan_->fixed);
      rival.result.iterations += glimpse.result.iterations;
      if (!passes(rival.result, best.result)) continue;
      if (rival.is_clear()) {
        best = std::move(rival);
      } else {
        at_infinity = std::max(at_infinity, rival.result.value);
      }
    }
    if (best.is_clear()) best.rival_at_infinity = at_infinity;
    return best;
  }

 private:
  /// With many rows and a good plateau, another guess at the cure fraction ends at the same place,
  /// even if a shape has run to its limit.
  bool is_beyond_doubt(const Summit& summit, const ParametricLikelihood& likelihood) const {
    return summit.result.converged && plan_->well_followed &&
           likelihood.design().row_count() >= 2'000;
  }

  Summit try_starts(const ParametricLikelihood& likelihood) const {
    const ParametricForm& form = likelihood.form();
    const std::vector<Start> starts =
        form.distribution->info().starts(plan_->events, form.distribution->knots());
    Summit best;
    best.result.value = kMissing;
    for (const double cure : {std::clamp(plan_->plateau, 0.05, 1 - 1e-9), plan_->plateau / 4 + 0.01,
                              (1 + plan_->plateau) / 2}) {
      for (const Start& start : starts) {
        Summit summit = climb_from(likelihood, start, cure);
        const bool settles_it = form.distribution->is_monotone() && summit.is_clear();
        if (settles_it || is_better(summit.result, best.result)) best = std::move(summit);
        if (!plan_->start.empty()) return best;
      }
      // With a good plateau the cure fraction is not in doubt, and other guesses end at the same
      // place. A monotone spline, like Cox's baseline, is content with the maximum nearest to the
      // plateau.
      if (!form.has_cure() || is_beyond_doubt(best, likelihood) ||
          (best.is_clear() && (plan_->well_followed || form.distribution->is_monotone())))
        break;
    }
    return best;
  }

  Summit climb_from(const ParametricLikelihood& likelihood, const Start& start, double cure,
                    std::span<const double> slopes = {}) const {
    const Encoding& encoding = climber_->encoding();
    const std::size_t first = likelihood.form().has_cure() ? 1 : 0;
    std::vector<double> coefficients = blank_values(likelihood.form(), encoding, start, cure);
    add_scaled(coefficients, 1, slopes);
    if (!plan_->start.empty()) {
      assign_coefficients(encoding, plan_->start, coefficients);
      return climber_->climb(likelihood, std::move(coefficients), plan_->fixed);
    }

    CoefficientValues nested = plan_->fixed;
    const std::vector<double> shown = to_user_scale(encoding, coefficients);
    for (const std::size_t parameter : start.held) {
      for (std::size_t j = encoding.first_coefficient(first + parameter);
           j < encoding.first_coefficient(first + parameter + 1); ++j) {
        nested.emplace(j, shown[j]);
      }
    }
    // So free a curve could take the place of the cure fraction, which therefore waits for it.
    for (std::size_t j = 0;
         likelihood.form().distribution->is_monotone() && j < encoding.first_coefficient(first);
         ++j)
      nested.emplace(j, shown[j]);
    if (nested.size() == plan_->fixed.size())
      return climber_->climb(likelihood, std::move(coefficients), nested);
    const Summit inner = climber_->climb(likelihood, std::move(coefficients), nested);
    Summit outer = climber_->climb(likelihood, inner.coefficients, plan_->fixed);
    outer.result.iterations += inner.result.iterations;
    return outer;
  }

  const Climber* climber_;
  const SearchPlan* plan_;
};

}  // namespace

std::vector<double> blank_values(const ParametricForm& form, const Encoding& encoding,
                                 const Start& start, double cure) {
  const std::size_t first = form.has_cure() ? 1 : 0;
  std::vector<double> coefficients(encoding.coefficient_count());
  if (first == 1) set_constant(encoding, 0, predictor_for_cure(form.link, cure), coefficients);
  for (std::size_t j = 0; j < start.values.size(); ++j)
    set_constant(encoding, first + j, start.values[j], coefficients);
  return coefficients;
}

Summit search(const Climber& climber, const ParametricLikelihood& likelihood,
              const SearchPlan& plan) {
  const Search searcher(climber, plan);
  return searcher.challenge(likelihood, searcher.run(likelihood));
}

}  // namespace plateau
