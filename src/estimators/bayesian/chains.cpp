#include "estimators/bayesian/chains.hpp"

#include "estimators/bayesian/options.hpp"
#include "model/coefficients.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kUsualLength = 1'000;
constexpr double kLargestRHat = 1.01;
constexpr double kLargestRegionRHat = 1.05;  // among thousands, some pass 1.01 by chance
constexpr double kLeastEffectiveSize = 400;
constexpr double kMostDivergentShare = 0.01;

/// Each attempt after the first takes more and smaller steps, and keeps as many draws.
struct Attempt {
  std::size_t thinning;
  double acceptance;
};
constexpr std::array kAttempts{Attempt{1, 0.8}, Attempt{3, 0.9}, Attempt{9, 0.95}};

/// Work is counted in gradients times rows, never in seconds, so that results do not vary.
constexpr double kMostWorkToRepeat = 2e9;
constexpr std::size_t kRowStepsPerLeg = 20'000;  // between looks at the progress callback

struct Runner {
  std::unique_ptr<Walker> walker;
  uint64_t stream = 0;  ///< a fresh one for each step
  StepTally tally = {};
};

class ChainRun {
 public:
  ChainRun(const Posterior& posterior, const ChainPlan& plan, Job& job)
      : posterior_(&posterior), plan_(plan), job_(&job), runners_(plan.chains) {
    job.for_each(plan.chains, [&](std::size_t c) {
      runners_[c].stream = (uint64_t{c} + 1) << 48U;
      RandomStream random(plan.seed, runners_[c].stream++);
      runners_[c].walker = posterior.start_chain(random);
    });
    const std::size_t width = runners_[0].walker->draw().size();
    if (width * plan.chains * plan.length > kMaxDrawCells)
      fail(Fault::limit, "The draws would hold more than the limit of ", kMaxDrawCells,
           " numbers. Lower option chain_length or chains.");
    found_.names = coefficient_names(outline().encoding);
    std::ranges::copy(posterior.extra_names(), std::back_inserter(found_.names));
    if (outline().has_cure()) found_.names.emplace_back("cure_fraction");
    found_.names.emplace_back("loglik");
    found_.draws = Draws(width, plan.chains * plan.length);
    found_.shown = Draws(found_.names.size(), plan.chains * plan.length);
  }

  Chains finish() {
    for (const Attempt& attempt : kAttempts) {
      {
        const Job::Part part(*job_, static_cast<std::size_t>(&attempt - kAttempts.data()),
                             plan_.may_lengthen ? kAttempts.size() : 1);
        sample(attempt);
        judge();
      }
      double work = 0;
      for (const Runner& runner : runners_)
        work += runner.tally.gradients * as_number(row_count() + found_.draws.rows() + 100);
      if (!plan_.may_lengthen || work > kMostWorkToRepeat || found_.doubt().empty()) break;
    }
    return std::move(found_);
  }

 private:
  const Model& outline() const { return *posterior_->ground().outline; }
  std::size_t row_count() const { return posterior_->ground().design->row_count(); }

  void sample(const Attempt& attempt) {
    const std::size_t warm_up = plan_.warm_up * std::min<std::size_t>(attempt.thinning, 4);
    const std::size_t steps = warm_up + plan_.length * attempt.thinning;
    std::vector<RowTally> tallies(plan_.chains);
    for (Runner& runner : runners_) {
      runner.walker->sampler().warm_up(warm_up, attempt.acceptance);
      runner.tally.divergences = 0;
    }
    const std::size_t leg = kRowStepsPerLeg / row_count() + 1;
    for (std::size_t first = 0; first < steps; first += leg) {
      job_->report(first < warm_up ? "Warming up" : "Sampling",
                   0.15 + 0.75 * as_number(first) / as_number(steps));
      job_->for_each(plan_.chains, [&](std::size_t c) {
        Runner& runner = runners_[c];
        for (std::size_t step = first; step < std::min(first + leg, steps); ++step) {
          RandomStream random(plan_.seed, runner.stream++);
          const StepTally tally = runner.walker->step(random);
          runner.tally.gradients += tally.gradients;
          if (step < warm_up) continue;
          runner.tally.divergences += tally.divergences;
          if ((step - warm_up + 1) % attempt.thinning == 0)
            keep(runner.walker->draw(), c * plan_.length + (step - warm_up) / attempt.thinning,
                 tallies[c]);
        }
      });
    }
    found_.criteria = RowTally::criteria(tallies, posterior_->ground().design->weights());
    found_.thinning = attempt.thinning;
    found_.steps += as_number(steps);
    found_.divergences = 0;
    for (const Runner& runner : runners_) found_.divergences += runner.tally.divergences;
  }

  void keep(const std::vector<double>& draw, std::size_t position, RowTally& tally) {
    const Groundwork& ground = posterior_->ground();
    std::ranges::copy(draw, found_.draws.column(position).begin());
    const RowEffects effects = posterior_->effects_at(draw);
    Buffer<double> values(row_count());
    posterior_->row_values(draw, effects, values);
    tally.add(values, ground.design->kernels());

    const std::size_t named = found_.names.size() - (outline().has_cure() ? 2 : 1);
    std::vector<double> shown =
        to_user_scale(outline().encoding, {draw.data(), draw.data() + named});
    if (outline().has_cure())
      shown.push_back(mean_cure(ground, draw, effects, 0, choose_isa(job_->simd())));
    shown.push_back(dot(values, ground.design->weights()));
    if (!std::isfinite(dot(shown, shown)))
      fail(
          Fault::fit,
          "The posterior cannot be computed. Check the offsets and the priors for extreme values.");
    std::ranges::copy(shown, found_.shown.column(position).begin());
  }

  void judge() {
    const MixingJudge mixing_of(plan_.chains, plan_.length);
    const std::size_t shown = found_.shown.rows();
    const std::size_t effects = posterior_->effects_at(found_.draws.column(0)).values.size();
    found_.mixing.resize(shown + effects);
    job_->report("Checking the chains", 0.9, 0.95);
    job_->for_each(found_.mixing.size(), [&](std::size_t j) {
      found_.mixing[j] =
          mixing_of(j < shown ? row_of(found_.shown, j)
                              : row_of(found_.draws, found_.draws.rows() - effects + (j - shown)));
    });
  }

  const Posterior* posterior_;
  ChainPlan plan_;
  Job* job_;
  std::vector<Runner> runners_;
  Chains found_;
};

}  // namespace

ChainPlan::ChainPlan(OptionReader& options)
    : chains(static_cast<std::size_t>(options.number(kChains))),
      warm_up(static_cast<std::size_t>(options.number(kWarmUp))),
      may_lengthen(options.text(kChainLength).empty()),
      length(may_lengthen
                 ? kUsualLength
                 : static_cast<std::size_t>(2 * std::ceil(options.number(kChainLength) / 2))),
      seed(options.number(kSeed)) {}

std::string Chains::doubt() const {
  const auto named = std::span(mixing).first(names.size());
  const auto name_at = [&](auto position) {
    return names[static_cast<std::size_t>(position - named.begin())];
  };
  const auto apart = std::ranges::max_element(
      named, {}, [](const Mixing& m) { return std::isnan(m.r_hat) ? kInfinity : m.r_hat; });
  if (!(apart->r_hat <= kLargestRHat))
    return concat("R-hat is ", std::ceil(1e3 * apart->r_hat) / 1e3, " for ", name_at(apart),
                  ", and should be at most ", kLargestRHat);
  const auto size_of = [](const Mixing& m) { return std::fmin(m.bulk_size, m.tail_size); };
  if (const auto slow = std::ranges::min_element(named, {}, size_of);
      size_of(*slow) < kLeastEffectiveSize)
    return concat("the effective size is ", std::floor(size_of(*slow)), " for ", name_at(slow),
                  ", and should be at least ", kLeastEffectiveSize);
  if (std::ranges::any_of(mixing, [](const Mixing& m) { return m.r_hat > kLargestRegionRHat; }))
    return concat("R-hat is above ", kLargestRegionRHat, " for some of the regions");
  if (divergences > kMostDivergentShare * as_number(draws.columns() * thinning))
    return concat(divergences, " steps diverged, so part of the posterior may have been missed");
  return "";
}

Chains run_chains(const Posterior& posterior, const ChainPlan& plan, Job& job) {
  return ChainRun(posterior, plan, job).finish();
}

}  // namespace plateau
