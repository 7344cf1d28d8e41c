#include "evaluation/trial_design.hpp"

#include <numeric>

#include "evaluation/forecast.hpp"
#include "evaluation/simulate.hpp"
#include "nonparametric/log_rank.hpp"
#include "numerics/sort.hpp"
#include "support/random.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kCells = 20'000;
constexpr double kMostSimulatedPatients = 1e6;

enum class AccrualShape { uniform, increasing, decreasing };

double required_number(OptionReader& options, const Option& option) {
  if (!options.is_set(option))
    fail(Fault::option, "A trial design needs option ", option.name, ". ", option.help);
  return options.number(option);
}

/// How long patients are seen for.
struct Schedule {
  explicit Schedule(OptionReader& options)
      : accrual(options.number(kAccrual)),
        shape(options.choice<AccrualShape>(kAccrualShape)),
        end(accrual + required_number(options, kMinimumFollowUp)),
        dropout(options.number(kDropout)) {
    if (!(end > 0 && end <= kMaxMagnitude))
      fail(Fault::option,
           "Options accrual and minimum_follow_up must add up to a finite time above 0.");
  }

  double chance_still_seen(double time) const {
    const double joined = accrual > 0 ? std::clamp((end - time) / accrual, 0.0, 1.0) : 1;
    const double share =
        shape == AccrualShape::increasing ? joined * joined : joined * (2 - joined);
    return (shape == AccrualShape::uniform ? joined : share) * std::exp(-dropout * time);
  }

  double draw_time_seen(RandomStream& random) const {
    const double u = random.uniform();
    const double sloped = shape == AccrualShape::increasing ? std::sqrt(u) : 1 - std::sqrt(u);
    return std::min(end - accrual * (shape == AccrualShape::uniform ? u : sloped),
                    -std::log(random.uniform()) / dropout);
  }

  double accrual;
  AccrualShape shape;
  double end;
  double dropout;
};

struct Arms {
  double control_cure = 0;
  double odds_ratio = 1;
  double hazard_ratio = 1;
  std::vector<double> times;    ///< from 0 to the end, closer together at first
  std::vector<double> hazards;  ///< the cumulative hazard of the control arm's uncured, at each

  double treated_cure() const {
    return control_cure * odds_ratio / (1 - control_cure + control_cure * odds_ratio);
  }
};

void take_from_model(const Model& model, double end, Arms& arms) {
  const std::vector<Input>& inputs = model.encoding.inputs;
  const bool has_arm =
      inputs.size() == 1 && (inputs[0].levels.empty() ? inputs[0].maximum - inputs[0].minimum == 1
                                                      : inputs[0].levels.size() == 2);
  if (model.structure == Structure::nonmixture || !model.setting(kExpectedHazard).empty() ||
      model.life_table || (!inputs.empty() && !has_arm)) {
    fail(Fault::option,
         "A design starts from a mixture model of all events, with no covariate or only the arm: a "
         "factor of two levels, or 0 and 1.");
  }
  if (model.uncertainty.has_flat_directions())
    fail(Fault::fit, "The model has no finite estimates to base a design on: see its warnings.");
  if (model.latency->is_stepped() && end > model.follow_up) {
    fail(Fault::option, "The trial ends at ", end, ", but the step baseline knows nothing after ",
         model.follow_up, ". Shorten it, or use a parametric model.");
  }
  std::vector<double> codes{0, 0};
  if (has_arm)
    codes = inputs[0].levels.empty() ? std::vector{inputs[0].minimum, inputs[0].maximum}
                                     : inputs[0].levels;
  const Scenario whole;
  const Curves control(model, whole, &codes[0]);
  const Curves treated(model, whole, &codes[1]);
  std::ranges::transform(arms.times, arms.hazards.begin(), [&](double time) {
    return -control.log_survival(Group::uncured, control.moment(time));
  });
  arms.control_cure = control.cure();
  if (model.has_cure())
    arms.odds_ratio =
        treated.cure() * (1 - control.cure()) / (control.cure() * (1 - treated.cure()));
  const auto ratio_at = [&](double time) {
    const Moment at = control.moment(time);
    return std::exp(Forecast::log_latency_hazard(treated, at) -
                    Forecast::log_latency_hazard(control, at));
  };
  const double last =
      model.latency->is_stepped() ? model.latency->breaks().back() : model.follow_up;
  const bool is_constant =
      model.is_plain_cox() || std::abs(ratio_at(last / 16) / ratio_at(last) - 1) < 1e-8;
  arms.hazard_ratio = is_constant ? ratio_at(last) : kMissing;
}

Arms read_arms(Analysis& analysis, double end) {
  OptionReader& options = analysis.options;
  Arms arms{.times = std::vector<double>(kCells + 1), .hazards = std::vector<double>(kCells + 1)};
  for (std::size_t k = 0; k <= kCells; ++k)
    arms.times[k] = end * std::pow(as_number(k) / kCells, 3);
  if (analysis.has_model()) {
    take_from_model(analysis.model(), end, arms);
  } else {
    arms.control_cure = required_number(options, kControlCure);
    const double rate = required_number(options, kControlRate);
    const double shape = options.number(kControlShape);
    std::ranges::transform(arms.times, arms.hazards.begin(),
                           [&](double time) { return std::pow(rate * time, shape); });
  }
  if (options.is_set(kCureOddsRatio)) arms.odds_ratio = options.number(kCureOddsRatio);
  if (options.is_set(kHazardRatio)) arms.hazard_ratio = options.number(kHazardRatio);
  if (std::isnan(arms.hazard_ratio))
    fail(Fault::option, "The model's hazard ratio changes over time. Give option hazard_ratio.");
  return arms;
}

/// The square of the mean of the standardised log-rank statistic, per patient, is its drift.
struct Expectation {
  double drift = 0;
  double events = 0;
};

/// Adds up the test's observed less expected events, and its variance, as each arm's numbers at
/// risk fall (Lakatos, 1988). It holds for effects of any size.
Expectation expect_log_rank(const Arms& arms, const Schedule& schedule, double allocation) {
  const auto remaining = [&](std::size_t k) {
    return std::array{
        (1 - allocation) * std::lerp(std::exp(-arms.hazards[k]), 1, arms.control_cure),
        allocation *
            std::lerp(std::exp(-arms.hazard_ratio * arms.hazards[k]), 1, arms.treated_cure())};
  };
  double excess = 0;
  double variance = 0;
  double events = 0;
  for (std::size_t k = 0; k < kCells; ++k) {
    const auto [control, treated] = remaining(k);
    const auto [control_after, treated_after] = remaining(k + 1);
    const double seen = schedule.chance_still_seen((arms.times[k] + arms.times[k + 1]) / 2);
    const double both = seen * (control - control_after + treated - treated_after);
    if (!(both > 0)) continue;
    const double share =
        (treated + treated_after) / (control + control_after + treated + treated_after);
    excess += seen * (treated - treated_after) - share * both;
    variance += share * (1 - share) * both;
    events += both;
  }
  return {excess * excess / variance, events};
}

/// Wang, Zhang and Lu's (2012) drift, for small effects. With cure fraction c, log odds ratio g and
/// log hazard ratio b, it averages b - c (g + b H(t)) / S(t) over the control arm's events.
double local_drift(const Arms& arms, const Schedule& schedule, double allocation) {
  const double cure = arms.control_cure;
  const double b = std::log(arms.hazard_ratio);
  double seen = 0;
  double effect = 0;
  for (std::size_t k = 0; k < kCells; ++k) {
    const double before = std::exp(-arms.hazards[k]);
    const double after = std::exp(-arms.hazards[k + 1]);
    const double mass =
        (before - after) * schedule.chance_still_seen((arms.times[k] + arms.times[k + 1]) / 2);
    const double middle = std::max((before + after) / 2, 1e-300);
    seen += mass;
    effect += mass * (b - cure * (std::log(arms.odds_ratio) - b * std::log(middle)) /
                              (cure + (1 - cure) * middle));
  }
  return allocation * (1 - allocation) * (1 - cure) * effect * effect / seen;
}

double simulated_p(const Arms& arms, const Schedule& schedule, std::size_t patients,
                   double allocation, RandomStream random) {
  const auto treated = static_cast<std::size_t>(std::round(allocation * as_number(patients)));
  Buffer<double> times(patients);
  Buffer<double> events(patients);
  for (std::size_t i = 0; i < patients; ++i) {
    const bool cured = random.uniform() < (i < treated ? arms.treated_cure() : arms.control_cure);
    const auto reached = std::ranges::lower_bound(
        arms.hazards, -std::log(random.uniform()) / (i < treated ? arms.hazard_ratio : 1));
    const double onset = cured || reached == arms.hazards.end()
                             ? kInfinity
                             : arms.times[static_cast<std::size_t>(reached - arms.hazards.begin())];
    const double seen = schedule.draw_time_seen(random);
    times[i] = std::min(onset, seen);
    events[i] = onset <= seen ? 1 : 0;
  }
  Buffer<uint32_t> order(patients);
  std::iota(order.begin(), order.end(), 0U);
  const Cases drawn{
      .rows = order, .time = times, .event = events, .weight = Buffer<double>(patients, 1.0)};
  Job alone;
  const Cases cases = drawn.select(sort_rows(order, times, alone).rows);
  Buffer<int32_t> arm(patients);
  std::ranges::transform(cases.rows, arm.begin(),
                         [treated](uint32_t i) { return i < treated ? 1 : 0; });
  return log_rank(cases, arm, 2).test.p();
}

}  // namespace

Table trial_design(Analysis& analysis) {
  OptionReader& options = analysis.options;
  const Schedule schedule(options);
  const Arms arms = read_arms(analysis, schedule.end);
  const double allocation = options.number(kAllocation);
  const double alpha = options.number(kAlpha);
  const double critical = two_sided_z(1 - alpha);
  const Expectation expected = expect_log_rank(arms, schedule, allocation);
  const double local = local_drift(arms, schedule, allocation);

  std::vector<double> sizes = options.numbers(kPatients);
  const double needed =
      sizes.empty() ? std::pow(critical + normal_quantile(options.number(kPower)), 2) : kMissing;
  if (sizes.empty()) {
    sizes.push_back(std::max(2.0, std::ceil(needed / expected.drift)));
    if (!(needed / expected.drift <= kPatients.maximum)) {
      fail(Fault::option,
           "No trial could tell these arms apart by log-rank test. Check options cure_odds_ratio, "
           "hazard_ratio and control_rate.");
    }
  }
  const auto simulations = static_cast<std::size_t>(options.number(kSimulations));
  const double seed = options.number(kSeed);
  RowWriter table({"patients", "events", "power", "simulated_power", "simulated_se",
                   "local_patients", "local_power", "control_cure", "treated_cure",
                   "cure_odds_ratio", "hazard_ratio"});
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    const double size = std::ceil(sizes[k]);
    if (simulations > 0 && size > kMostSimulatedPatients) {
      fail(Fault::limit, "A trial of ", size, " patients is past the limit of ",
           kMostSimulatedPatients, " for simulation. Leave out option simulations.");
    }
    std::vector<char> rejected(simulations);
    analysis.job.report("Simulating", as_number(k) / as_number(sizes.size()),
                        as_number(k + 1) / as_number(sizes.size()));
    analysis.job.for_each(simulations, [&](std::size_t trial) {
      rejected[trial] = simulated_p(arms, schedule, static_cast<std::size_t>(size), allocation,
                                    {seed, trial}) < alpha
                            ? 1
                            : 0;
    });
    const double share =
        static_cast<double>(std::ranges::count(rejected, 1)) / as_number(simulations);
    const auto power = [&](double drift) {
      const double mean = std::sqrt(size * drift);
      return normal_cdf(mean - critical) + normal_cdf(-mean - critical);
    };
    table.add({size, size * expected.events, power(expected.drift), share,
               std::sqrt(share * (1 - share) / as_number(simulations)), std::ceil(needed / local),
               power(local), arms.control_cure, arms.treated_cure(), arms.odds_ratio,
               arms.hazard_ratio});
  }
  return table.finish();
}

}  // namespace plateau
