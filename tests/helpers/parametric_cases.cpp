#include "helpers/parametric_cases.hpp"

#include <algorithm>
#include <cmath>

namespace testing {

bool has(const Document& object, const std::string& name) { return object.fields().contains(name); }

Settings parametric_settings(const ReferenceCase& known) {
  const Settings renamed{{"left", "time"},
                         {"status", "event"},
                         {"right", "time_upper"},
                         {"bhazard", "expected_hazard"}};
  Settings settings;
  for (const auto& [name, value] : known.settings())
    settings[renamed.contains(name) ? renamed.at(name) : name] = value;
  return settings;
}

void check_optimum(const ReferenceCase& known, const Model& model) {
  const double gap = statistic(model, "loglik") - known.expected()["loglik"].number();
  const bool interior = has(known.file["tolerance"], "loglik_abs");
  CHECK_GE(gap, -known.tolerance(interior ? "loglik_abs" : "loglik_below"));
  CHECK_LE(gap, known.tolerance(interior ? "loglik_abs" : "loglik_above"));
  CHECK_EQ(warns(model, "not_identified"), !interior);
  CHECK_FALSE(warns(model, "not_converged"));
}

void check_coefficients(const ReferenceCase& known, const Model& model) {
  if (!has(known.file["tolerance"], "estimate_abs")) return;
  const bool interior = has(known.file["tolerance"], "se_rel");
  for (const Document& row : known.expected()["coefficients"].items()) {
    std::string name = row["part"].text() + ":" + row["term"].text();
    INFO(name);
    if (!std::holds_alternative<double>(row["estimate"].value())) {
      CHECK(std::isnan(coefficient(model, name, "se")));
      continue;
    }
    // The EWE cases give their distribution's parameters on the natural scale.
    const bool natural = known.name.starts_with("ewe") && row["part"].text() == "baseline";
    if (natural)
      name = row["term"].text() == "alpha" ? "latency:(Intercept)"
                                           : "baseline:log_" + row["term"].text();
    const double estimate = natural ? std::exp(coefficient(model, name)) : coefficient(model, name);
    const double error = coefficient(model, name, "se") * (natural ? estimate : 1);
    CHECK_CLOSE(estimate, row["estimate"].number(), std::max(1e-4, 0.001 * error));
    if (interior) CHECK_CLOSE(error, row["se"].number(), 0, known.tolerance("se_rel"));
  }
}

}  // namespace testing
