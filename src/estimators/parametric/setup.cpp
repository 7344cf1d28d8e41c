#include "estimators/parametric/setup.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "estimators/tail.hpp"

namespace plateau {
namespace {

/// A latent-cure spline flattens into its last knot, so that knot must lie well past the last
/// event.
constexpr double kLatentMargin = 1.25;

std::vector<double> provisional_knots(const FamilyInfo& family, OptionReader& options) {
  if (family.knots == KnotRule::none) return {};
  if (options.is_set(kKnots)) {
    if (options.is_set(kDf))
      fail(Fault::option, "Options df and knots both place the knots. Keep one.");
    std::vector<double> knots = options.numbers(kKnots);
    if (knots_suit(family.knots, knots)) return knots;
    fail(Fault::option, "Option knots must list fewer than ", kMaxParameters,
         " times that rise strictly from above 0: at least 2 for spline, and 3 for latent_spline. "
         "For monotone_spline it lists from 2 to ",
         kMaxParameters - 2, ", which may start at 0.");
  }
  constexpr std::array kBeyondDf{0.0, -1.0, 1.0, 1.0, 2.0};  // by KnotRule
  std::vector<double> knots(static_cast<std::size_t>(
      options.number(kDf) + kBeyondDf[static_cast<std::size_t>(family.knots)]));
  std::iota(knots.begin(), knots.end(), 1.0);
  return knots;
}

MonotoneForm read_monotone_form(const FamilyInfo& family, OptionReader& options) {
  if (family.knots != KnotRule::monotone) return {};
  if (options.text(kStructure) == "none") return {options.number(kOddsRate)};
  const auto tail = options.choice<Tail>(kTail);
  if (tail > Tail::zero)
    fail(Fault::option, "Option tail cannot be ", options.text(kTail),
         " with latency_model monotone_spline.");
  return {options.number(kOddsRate), tail == Tail::zero || !options.is_set(kKnots)};
}

/// From 0, so that the earliest interval has a chance, then at equally spaced quantiles. Where a
/// schedule of visits makes those tie, each distinct time counts once.
std::vector<double> monotone_knots(std::vector<WeightedValue> ends, std::size_t count) {
  std::vector<double> probabilities(count);
  for (std::size_t k = 0; k < count; ++k)
    probabilities[k] = static_cast<double>(k) / static_cast<double>(count - 1);
  for (const bool distinct : {false, true}) {
    if (distinct) {
      std::ranges::sort(ends, {}, &WeightedValue::value);
      ends.erase(std::ranges::unique(ends, {}, &WeightedValue::value).begin(), ends.end());
      for (WeightedValue& end : ends) end.weight = 1;
    }
    std::vector<double> knots = weighted_quantiles(ends, probabilities);
    knots[0] = 0;
    if (knots_suit(KnotRule::monotone, knots)) return knots;
  }
  fail(Fault::data,
       "There are too few distinct times to place the knots of monotone_spline with df ", count - 1,
       ". Lower option df, or give option knots.");
}

}  // namespace

DistributionSpec::DistributionSpec(std::string_view family, OptionReader& options,
                                   std::span<const double> knots)
    : needs_data_(family_info(family).knots != KnotRule::none && !options.is_set(kKnots)),
      provisional_(family, provisional_knots(family_info(family), options),
                   read_monotone_form(family_info(family), options)) {
  if (knots.empty() || !needs_data_) return;
  needs_data_ = false;
  provisional_ = provisional_.with_knots({knots.begin(), knots.end()});
}

Distribution DistributionSpec::place_knots(std::vector<WeightedValue> event_times,
                                           double follow_up) const {
  if (!needs_data_) return provisional_;
  const KnotRule rule = provisional_.info().knots;
  if (rule == KnotRule::monotone)
    return provisional_.with_knots(
        monotone_knots(std::move(event_times), provisional_.knot_times().size()));
  const double first = event_times.front().value;
  const double last = event_times.back().value;
  const auto df =
      static_cast<double>(provisional_.parameter_count() - (rule == KnotRule::pieces ? 0 : 1));
  std::vector<double> probabilities;
  for (double k = 1; k < df; ++k) probabilities.push_back(k / df);
  if (rule == KnotRule::latent_spline)
    probabilities.push_back(1 - 0.2 / df);  // so that the tail can bend

  std::vector<double> knots = weighted_quantiles(std::move(event_times), probabilities);
  if (rule != KnotRule::pieces) {
    knots.insert(knots.begin(), first);
    knots.push_back(rule == KnotRule::spline ? last : std::max(follow_up, kLatentMargin * last));
  }
  if (!knots_suit(rule, knots) ||
      (rule == KnotRule::pieces && !knots.empty() && knots.back() >= last)) {
    fail(Fault::data, "There are too few distinct event times to place the knots of ",
         provisional_.info().name, " with df ", df, ". Lower option df, or give option knots.");
  }
  return provisional_.with_knots(std::move(knots));
}

void add_parameter_designs(const Distribution& distribution, Structure structure,
                           OptionReader& options, SampleSpec& spec) {
  const FamilyInfo& family = distribution.info();
  std::string formula(kLatency.default_value);
  if (family.knots == KnotRule::latent_spline) {
    if (structure == Structure::none) {
      fail(Fault::option,
           "Option structure cannot be none with latency_model latent_spline, whose curve ends at "
           "its last knot.");
    }
    // This family has no latency predictor: covariates act on the spline itself.
    formula = std::exchange(spec.designs.back().formula, std::string("0"));
  } else if (family.knots == KnotRule::monotone) {
    spec.designs.back().baseline_is_intercept = true;
  } else if (family.knots != KnotRule::none && options.is_set(kTimeVarying)) {
    formula = options.text(kTimeVarying);
    spec.designs.back().formula += concat(" + ", formula);
  }
  const std::size_t first = spec.designs.size();
  for (std::string& name : distribution.parameter_names())
    spec.designs.push_back({std::move(name), formula});
  if (family.knots != KnotRule::monotone)
    read_ancillary(options.text(kAncillary), std::span(spec.designs).subspan(first), family.name);
}

}  // namespace plateau
