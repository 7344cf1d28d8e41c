#include "estimators/step_baseline/spell_engine.hpp"

#include <algorithm>
#include <numeric>

#include "design/thinning.hpp"
#include "estimators/step_baseline/spell_likelihood.hpp"
#include "estimators/step_baseline/start.hpp"
#include "estimators/step_baseline/thinned_paths.hpp"
#include "nonparametric/follow_up.hpp"

namespace plateau {
namespace {

/// Weights can count any number of patients, and more parts than this change nothing visible.
constexpr double kMostTieParts = 10'000;

std::optional<std::size_t> stratum_input(const StepRequest& request, const Sample& sample) {
  if (!request.has_strata) return std::nullopt;
  return sample.encoding.designs.back().inputs[0];
}

}  // namespace

SpellEngine::SpellEngine(StepRequest its_request, Sample its_sample, Job& job)
    : StepEngine(std::move(its_request), std::move(its_sample)),
      paths_(sample(), stratum_input(request(), sample()),
             request().form.has_cure() && request().tail == Tail::zero, job) {
  job.report("Preparing", 0.06, 0.15);
  const bool has_cure = request().form.has_cure();
  DesignMatrix::Pooling pooling;
  if (has_cure && paths_.first_row.size() < sample().rows.size())
    pooling = [&](std::span<double> values) { paths_.pool(request().incidence_row, values); };
  all_columns_ = std::make_unique<DesignMatrix>(edit_sample(), paths_.table_row, job, pooling);
  const DesignMatrix& all = *all_columns_;
  design_ = std::make_unique<DesignMatrix>(all, without_strata(all));

  subject_weights_.assign(all.row_count(), 0.0);
  for (const uint32_t row : paths_.last_row)
    patients_ += subject_weights_[row] = all.weights()[row];
  for (const uint32_t path : paths_.path)
    row_weights_.push_back(std::max(0.0, paths_.weight[path]));

  Warnings& warnings = edit_sample().warnings;
  if (has_cure) std::ranges::copy(paths_.follow_up_warnings, std::back_inserter(warnings));
  if (request().efron) {
    count_tie_parts();
  } else {
    check_ties(paths_.pooled, kBreslowTiesBias, warnings);
  }
  if (request().tail >= Tail::exponential) {
    if (std::ranges::any_of(paths_.strata,
                            [](const Stratum& stratum) { return stratum.risk.time.back() == 0; })) {
      fail(Fault::data,
           "All the events of a baseline are at time 0, so option tail has no curve to continue. "
           "Check the column of times.");
    }
    if (request().tail == Tail::weibull) tail_power_ = weibull_shape();
    paths_.extend_tails(tail_power_);
  }
  complete(paths_.pooled, std::ranges::max(paths_.end),
           !has_cure || paths_.follow_up_warnings.empty());
}

std::vector<PredictorColumns> SpellEngine::without_strata(const DesignMatrix& all) const {
  return {all.predictors().begin(), all.predictors().begin() + (request().form.has_cure() ? 2 : 1)};
}

// Whole weights count patients. Others leave a part for each tied row.
void SpellEngine::count_tie_parts() {
  tie_parts_.assign(paths_.step_count(), 0);
  bool are_counts = true;
  for (std::size_t path = 0; path < paths_.exits.end; ++path) {
    if (paths_.event[path] != 0) ++tie_parts_[paths_.step[path]];
    are_counts &= paths_.weight[path] == std::floor(paths_.weight[path]);
  }
  for (std::size_t k = 0; k < tie_parts_.size() && are_counts; ++k)
    tie_parts_[k] = std::max(
        tie_parts_[k], static_cast<std::size_t>(std::min(paths_.step_events[k], kMostTieParts)));
}

/// Nelson and Aalen's hazards, each divided by the chance of being uncured at the time if the cure
/// fraction is this share of where their curve ends.
Buffer<double> SpellEngine::uncured_hazards(double share_of_plateau) const {
  Buffer<double> jumps(paths_.step_count());
  for (const auto& [risk, first, name] : paths_.strata) {
    double to_come = 0;
    for (std::size_t k = risk.size(); k-- > 0;) {
      const double hazard = risk.events[k] / risk.at_risk[k];
      to_come += hazard;
      jumps[first + k] = hazard / (1 - share_of_plateau - share_of_plateau * std::expm1(-to_come));
    }
  }
  return jumps;
}

// The shape of the Weibull that best fits those hazards, each stratum with a scale of its own.
double SpellEngine::weibull_shape() const {
  const Buffer<double> jumps = uncured_hazards(1);
  const auto score = [&](double shape) {
    double sum = 0;
    for (const auto& [risk, first, name] : paths_.strata) {
      std::array<double, 2> exposure{};  // and its derivative in the shape
      std::array<double, 2> before{};
      double events = 0;
      for (std::size_t k = risk.time[0] > 0 ? 0 : 1; k < risk.size(); ++k) {
        const double log_time = std::log(risk.time[k] / risk.time.back());
        const std::array<double, 2> power{std::exp(shape * log_time),
                                          log_time * std::exp(shape * log_time)};
        for (std::size_t j = 0; j < 2; ++j)
          exposure[j] += risk.events[k] / jumps[first + k] * (power[j] - before[j]);
        before = power;
        events += risk.events[k];
        sum += risk.events[k] * (1 / shape + log_time);
      }
      sum -= events * exposure[1] / exposure[0];
    }
    return sum;
  };
  double low = 0.05;
  double high = 20;
  while (high - low > 1e-11 * high)
    (score(std::sqrt(low * high)) > 0 ? low : high) = std::sqrt(low * high);
  return low;
}

OrderedOutcomes SpellEngine::plain_outcomes(std::string_view user) const {
  fail(Fault::option, user,
       " cannot be combined with options entry, strata, ties efron or a smooth tail.");
}

std::unique_ptr<BaselineLikelihood> SpellEngine::likelihood(const DesignMatrix& columns,
                                                            const Steering& steering,
                                                            bool /*keep_scores*/, Job& job) const {
  return std::make_unique<SpellLikelihood>(request().form, paths_, tie_parts_, columns, steering,
                                           job);
}

FitPoint SpellEngine::start_from_plateau(double plateau) const {
  const double share =
      outline().has_cure()
          ? std::min(1.0, (plateau + 1e-3) / (paths_.pooled.steady_plateau() + 1e-3))
          : 0;
  return {blank_coefficients(request().form, outline().encoding, plateau), uncured_hazards(share)};
}

// A jump is its events over a risk sum, and the two samples have nearly the same risk sums.
std::optional<FitPoint> SpellEngine::close_start(const Unpenalised& steering, Job& job) const {
  const std::optional<std::size_t> stride =
      thinning_stride(paths_.last_row.size(), design_->coefficient_count());
  if (!stride) return std::nullopt;
  const ThinnedPaths few = thin_paths(paths_, *stride);
  const DesignMatrix columns(*all_columns_, few.rows, Buffer<double>(few.rows.size(), 1.0), job);
  const DesignMatrix design(columns, without_strata(columns));
  std::vector<std::size_t> tie_parts;
  FitPoint start = blank_start();
  FitPoint rough{start.coefficients};
  for (const uint32_t k : few.whole_step) {
    rough.jumps.push_back(start.jumps[k] / paths_.step_events[k] *
                          few.paths.step_events[rough.jumps.size()]);
    if (request().efron) tie_parts.push_back(tie_parts_[k]);
  }
  SpellLikelihood likelihood(request().form, few.paths, tie_parts, design, steering, job);
  if (!climb_roughly(likelihood, std::move(rough), steering, job)) return std::nullopt;

  start.coefficients = likelihood.point().coefficients;
  for (std::size_t k = 0; k < start.jumps.size(); ++k) {
    const uint32_t near = few.next_step[k];
    start.jumps[k] =
        paths_.step_events[k] * likelihood.point().jumps[near] / few.paths.step_events[near];
  }
  return start;
}

std::vector<StepBaseline> SpellEngine::blank_baselines() const {
  Beyond tail = request().tail == Tail::zero ? Beyond::zero : Beyond::power;
  if (!outline().has_cure()) tail = Beyond::flat;
  std::vector<StepBaseline> baselines;
  baselines.reserve(paths_.strata.size());
  for (const Stratum& stratum : paths_.strata)
    baselines.push_back(
        {{stratum.risk.time.begin(), stratum.risk.time.end()}, {}, {}, tail, tail_power_});
  return baselines;
}

void SpellEngine::describe(const Peak& peak, Model& model, Job& job) const {
  Table& statistics = model.report.statistics;
  if (!request().spec.outcomes.id.empty() && !request().spec.outcomes.entry.empty())
    statistics.add_cell("subjects", static_cast<double>(paths_.first_row.size()));
  if (request().has_strata)
    statistics.add_cell("strata", static_cast<double>(paths_.strata.size()));
  if (request().tail == Tail::weibull) statistics.add_cell("tail_shape", tail_power_);
  if (!model.has_cure())
    statistics.add_cell("partial_loglik",
                        partial_log_likelihood(peak.result.value, paths_.step_events));
  if (!request().efron) return;

  // Efron's likelihood was maximised, so it stays in AIC and serves for tests.
  statistics.add_cell("efron_loglik", peak.result.value);
  const HeldPredictors held(*design_, peak.point.coefficients, design_->predictors().size());
  const Unpenalised steering(Metric({}, 1));
  SpellLikelihood breslow(request().form, paths_, {}, held.design(), steering, job);
  breslow.start_from({{}, peak.point.jumps});
  statistics.set_cell("loglik", breslow.try_step(0));
}

}  // namespace plateau
