#include "model/quantities.hpp"

#include <algorithm>
#include <array>

namespace plateau {
namespace {

using namespace formulas;

constexpr Parts kIncidenceOnly{.latency = false};
constexpr Parts kLatencyOnly{.incidence = false};
constexpr Parts kNeither{.incidence = false, .latency = false};
constexpr unsigned kNeedsLifeTable = kNeedsSmooth | kNeedsBackground;

// clang-format off
constexpr std::array kQuantities{
    Quantity{.name = "cure", .group = Group::net, .parts = kIncidenceOnly, .needs = kNeedsCure,
             .scale = Scale::logit, .value = cure, .interval = cure_interval, .share = everyone},
    Quantity{.name = "uncured", .group = Group::net, .parts = kIncidenceOnly, .needs = kNeedsCure,
             .scale = Scale::logit, .value = uncured, .interval = uncured_interval, .share = everyone},
    Quantity{.name = "incidence_predictor", .group = Group::net, .parts = kIncidenceOnly,
             .needs = kNeedsCure, .value = incidence_predictor, .share = everyone},
    Quantity{.name = "latency_predictor", .group = Group::net, .parts = kLatencyOnly,
             .value = latency_predictor, .share = everyone},
    Quantity{.name = "posterior_uncured", .group = Group::net, .needs = kNeedsCure,
             .history = History::outcome, .scale = Scale::logit, .value = posterior_uncured,
             .share = everyone},
    Quantity{.name = "conditional_cure", .group = Group::net, .needs = kNeedsCure,
             .history = History::survived, .scale = Scale::logit, .value = conditional_cure,
             .share = survived},
    Quantity{.name = "time_to_cure", .group = Group::net, .needs = kNeedsCure | kNeedsSmooth,
             .argument = Argument::probability, .scale = Scale::log, .value = time_to_cure},

    Quantity{.name = "survival", .argument = Argument::time,
             .scale = Scale::log_log, .value = survival, .share = everyone},
    Quantity{.name = "conditional_survival", .argument = Argument::time, .history = History::survived,
             .scale = Scale::log_log, .value = conditional_survival, .share = survived},
    Quantity{.name = "cumulative_hazard", .argument = Argument::time,
             .scale = Scale::log, .value = cumulative_hazard},
    Quantity{.name = "hazard", .needs = kNeedsSmooth, .argument = Argument::time,
             .scale = Scale::log, .value = hazard, .share = alive},
    Quantity{.name = "density", .needs = kNeedsSmooth, .argument = Argument::time,
             .scale = Scale::log, .value = density, .share = everyone},
    Quantity{.name = "quantile", .argument = Argument::probability,
             .scale = Scale::log, .value = formulas::quantile, .interval = formulas::quantile_interval},
    Quantity{.name = "rmst", .argument = Argument::integral_to_time, .scale = Scale::log,
             .value = restricted_mean, .interval = restricted_mean_interval, .share = everyone},
    Quantity{.name = "mean", .needs = kNeedsSmooth | kTakesHorizon,
             .scale = Scale::log, .value = mean_residual_life, .share = everyone},
    Quantity{.name = "mean_residual_life", .needs = kNeedsSmooth | kTakesHorizon,
             .argument = Argument::time, .scale = Scale::log, .value = mean_residual_life,
             .share = alive},
    Quantity{.name = "life_years", .needs = kNeedsSmooth | kTakesHorizon | kTakesDiscount,
             .scale = Scale::log, .value = life_years, .share = everyone},

    Quantity{.name = "uncured_survival", .group = Group::uncured, .parts = kLatencyOnly,
             .argument = Argument::time, .scale = Scale::log_log, .value = survival,
             .share = uncured_share},
    Quantity{.name = "uncured_cumulative_hazard", .group = Group::uncured, .parts = kLatencyOnly,
             .argument = Argument::time, .scale = Scale::log, .value = cumulative_hazard},
    Quantity{.name = "uncured_hazard", .group = Group::uncured, .parts = kLatencyOnly,
             .needs = kNeedsSmooth, .argument = Argument::time, .scale = Scale::log, .value = hazard,
             .share = uncured_and_alive},
    Quantity{.name = "uncured_density", .group = Group::uncured, .parts = kLatencyOnly,
             .needs = kNeedsSmooth, .argument = Argument::time, .scale = Scale::log, .value = density,
             .share = uncured_share},
    Quantity{.name = "uncured_quantile", .group = Group::uncured, .parts = kLatencyOnly,
             .argument = Argument::probability, .scale = Scale::log, .value = formulas::quantile,
             .interval = formulas::quantile_interval},
    Quantity{.name = "uncured_rmst", .group = Group::uncured, .parts = kLatencyOnly,
             .argument = Argument::integral_to_time, .scale = Scale::log, .value = restricted_mean,
             .interval = restricted_mean_interval, .share = uncured_share},
    Quantity{.name = "uncured_mean", .group = Group::uncured, .parts = kLatencyOnly,
             .needs = kNeedsSmooth | kTakesHorizon, .scale = Scale::log, .value = mean_residual_life,
             .share = uncured_share},

    Quantity{.name = "relative_survival", .group = Group::net, .argument = Argument::time,
             .scale = Scale::log_log, .value = survival, .share = everyone},
    Quantity{.name = "excess_hazard", .group = Group::net, .needs = kNeedsSmooth,
             .argument = Argument::time, .scale = Scale::log, .value = hazard, .share = alive},
    Quantity{.name = "expected_survival", .group = Group::expected, .parts = kNeither,
             .needs = kNeedsLifeTable, .argument = Argument::time, .scale = Scale::log_log,
             .value = survival, .share = everyone},
    Quantity{.name = "expected_hazard", .group = Group::expected, .parts = kNeither,
             .needs = kNeedsLifeTable, .argument = Argument::time, .scale = Scale::log,
             .value = hazard, .share = alive},
    Quantity{.name = "loss_of_lifetime", .needs = kNeedsLifeTable | kTakesHorizon,
             .argument = Argument::time, .scale = Scale::log, .value = loss_of_lifetime,
             .share = alive},
    Quantity{.name = "crude_disease", .needs = kNeedsLifeTable, .argument = Argument::time,
             .scale = Scale::logit, .value = crude_disease, .share = everyone},
    Quantity{.name = "crude_other", .needs = kNeedsLifeTable, .argument = Argument::time,
             .scale = Scale::logit, .value = crude_other, .share = everyone},
    Quantity{.name = "disease_death_after", .needs = kNeedsLifeTable | kTakesHorizon,
             .argument = Argument::time, .scale = Scale::logit, .value = disease_death_after,
             .share = alive},
};
// clang-format on

constexpr auto kQuantityNames = [] {
  std::array<std::string_view, kQuantities.size() + 1> names{"auto"};
  std::ranges::transform(kQuantities, names.begin() + 1, &Quantity::name);
  return names;
}();

}  // namespace

constexpr Option kQuantity{
    .name = "quantity",
    .type = OptionType::choice,
    .calls = kPredictCall,
    .default_value = "auto",
    .choices = kQuantityNames,
    .help = "What to predict. auto means survival if times are given, and cure otherwise."};

const Quantity& find_quantity(std::string_view name) {
  return *std::ranges::find(kQuantities, name, &Quantity::name);
}

Interval find_interval(const Quantity& quantity, const Curves& curves, const Question& question,
                       double estimate, double z) {
  if (quantity.interval != nullptr) return quantity.interval(curves, question, z);
  return wald_interval(curves, quantity.scale, estimate, z,
                       [&](Slope slope) { quantity.value(curves, question, slope); });
}

}  // namespace plateau
