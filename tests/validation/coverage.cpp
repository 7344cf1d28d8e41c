#include "validation/coverage.hpp"

#include <algorithm>
#include <cmath>

#include "helpers/families.hpp"

namespace validation {
namespace {

using plateau::Model;

constexpr std::size_t kPatients = 600;
constexpr double kIncidenceSlope = -0.6;
constexpr double kLatencySlope = 0.3;

plateau::Table patients_with(const Values& arms) {
  plateau::Table table;
  table.add_numbers("arm", arms);
  return table;
}

/// A parametric truth, and the latency slope that the model should find in it; NaN if it has none.
struct Truth {
  Settings settings;
  double latency_slope = kLatencySlope;
};

// A step baseline is tried on a family that it holds.
Truth truth_for(const Settings& model) {
  std::string family = model.at("latency_model");
  Truth truth{{{"structure", model.at("structure")}, {"latency", "arm"}}};
  if (family == "latent_spline" || (family == "cox" && model.at("structure") == "nonmixture")) {
    truth.settings["latency"] = "1";
    truth.latency_slope = NAN;
  }
  if (family == "proportional_odds") truth.latency_slope *= 2.5;  // the log-logistic's shape
  family = family == "cox"                 ? "weibull_ph"
           : family == "proportional_odds" ? "loglogistic"
           : family == "pspline"           ? "gompertz"
                                           : family;
  const std::vector<testing::FamilyMember> members = testing::family_members();
  const testing::FamilyMember& member =
      *std::ranges::find(members, family, &testing::FamilyMember::family);
  std::string fixed = member.parameters;
  if (!std::isnan(truth.latency_slope)) fixed += ", latency:arm = " + std::to_string(kLatencySlope);
  if (model.at("structure") != "none") {
    truth.settings["incidence"] = "arm";
    fixed += ", incidence:(Intercept) = 0.6, incidence:arm = " + std::to_string(kIncidenceSlope);
  }
  truth.settings.insert({{"latency_model", family}, {"knots", member.knots}, {"fixed", fixed}});
  return truth;
}

}  // namespace

std::array<double, 4> coverage(const Settings& model, std::size_t trials) {
  const Truth truth = truth_for(model);
  Values arms(kPatients);
  std::fill_n(arms.begin(), kPatients / 2, 1);
  const plateau::Table treated = patients_with({1});
  const Model source = Model::specify(patients_with(arms), options_of(truth.settings));
  const bool has_cure = model.at("structure") != "none";
  const plateau::Options at_one{{"times", "1"}};
  const std::array targets{has_cure ? kIncidenceSlope : NAN, truth.latency_slope,
                           has_cure ? source.predict(treated).numbers("estimate")[0] : NAN,
                           source.predict(treated, at_one).numbers("estimate")[0]};
  Settings settings = truth.settings;
  settings.erase("fixed");
  if (model.at("latency_model") != "piecewise") settings.erase("knots");
  for (const auto& [name, value] : model) settings[name] = value;

  std::array<double, 4> shares{};
  for (std::size_t seed = 1; seed <= trials; ++seed) {
    const Model fitted = Model::fit(
        source.simulate(patients_with(arms),
                        {{"follow_up", "30"}, {"accrual", "26"}, {"seed", std::to_string(seed)}}),
        options_of(settings));
    const auto tally = [&](std::size_t figure, const plateau::Table& table, std::size_t row) {
      if (table.numbers("lower")[row] <= targets[figure] &&
          targets[figure] <= table.numbers("upper")[row])
        shares[figure] += 1 / static_cast<double>(trials);
    };
    const plateau::Table coefficients = fitted.table("coefficients");
    for (std::size_t row = 0; row < coefficients.numbers("estimate").size(); ++row) {
      if (coefficients.text("term", row) == "arm")
        tally(coefficients.text("part", row) == "latency" ? 1 : 0, coefficients, row);
    }
    if (has_cure) tally(2, fitted.predict(treated), 0);
    tally(3, fitted.predict(treated, at_one), 0);
  }
  for (std::size_t figure = 0; figure < shares.size(); ++figure)
    shares[figure] = std::isnan(targets[figure]) ? NAN : shares[figure];
  return shares;
}

}  // namespace validation
