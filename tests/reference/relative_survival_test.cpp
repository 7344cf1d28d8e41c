#include <cmath>

#include "helpers/parametric_cases.hpp"

using namespace testing;

namespace {

Settings danish_table() {
  return {{"life_table", source_path("../shared/reference/data/lifetable_dk.csv")},
          {"rate_unit", "per_day"},
          {"age", "agedays"},
          {"age_unit", "days"},
          {"diagnosis", "dx"}};
}

Settings model_settings(const ReferenceCase& known) {
  Settings settings = parametric_settings(known);
  if (has(known.file, "knots_years")) {
    settings["knots"] = comma_list(known.file["knots_years"].numbers());
    settings["latency_model"] = "spline";
  } else {
    settings["latency_model"] = "weibull_ph";
  }
  if (known.name.ends_with("nonmixture")) settings["structure"] = "nonmixture";
  if (!known.name.starts_with("rstpm2")) return settings;
  return settings + Settings{{"latency_model", "latent_spline"},
                             {"structure", "nonmixture"},
                             {"link", "cloglog"}};
}

void check_relative_predictions(const ReferenceCase& known, const Model& model,
                                const Document& row) {
  const Table patient = patient_of(row["covariates"]);
  const auto check = [&](const char* key, const Settings& question, double absolute,
                         double relative = 0) {
    INFO(key);
    if (has(row, key))
      CHECK_CLOSE(predict(model, patient, question).numbers("estimate"), row[key].numbers(),
                  absolute, relative);
  };
  const double probability = known.tolerance("probability_abs");
  const double years = known.tolerance("years_abs");
  const auto at = [&](const char* quantity) {
    return Settings{{"quantity", quantity}, {"times", comma_list(row["time"].numbers())}};
  };
  check("relative_survival", at("relative_survival"), probability);
  check("excess_hazard", at("excess_hazard"), 0, known.tolerance("hazard_rel"));
  check("prob_cured_given_alive", at("conditional_cure"), probability);
  const Table cure_point = predict(model, patient, {{"quantity", "time_to_cure"}});
  const double time = cure_point.numbers("estimate")[0];
  CHECK_CLOSE(time, row["cure_point_95"].number(), years);
  CHECK_CLOSE(time * std::log(cure_point.numbers("upper")[0] / time) / 1.959964,
              row["cure_point_95_se"].number(), 0, known.tolerance("se_rel"));
  if (!has(row, "landmark")) return;

  const Settings table =
      danish_table() + Settings{{"time_unit", "years"}, {"days_per_year", "365.24"}};
  for (const char* quantity : {"expected_survival", "crude_disease", "crude_other"})
    check(quantity, table + at(quantity), probability);
  const auto after = [&](const char* quantity) {
    return table + Settings{{"quantity", quantity},
                            {"times", comma_list(row["landmark"].numbers())},
                            {"horizon", "40"}};
  };
  check("mean_residual_life", after("mean_residual_life"), years);
  check("loss_of_lifetime", after("loss_of_lifetime"), years);
  check("prob_disease_death_after", after("disease_death_after"), probability);
}

}  // namespace

TEST_CASE("the relative-survival cases hold from default starts") {
  for (const ReferenceCase& known : reference_cases("*_colondc_*")) {
    INFO(known.name);
    const Model model = fit(known.data(), model_settings(known));
    check_optimum(known, model);
    check_coefficients(known, model);
    for (const Document& row : known.expected()["predictions"].items())
      check_relative_predictions(known, model, row);
  }
}

TEST_CASE("the life table is joined as survexp joins it") {
  for (const ReferenceCase& known : reference_cases("lifetable_*")) {
    const Settings in_days =
        danish_table() + Settings{{"time_unit", "days"}, {"days_per_year", "365.241"}};
    const Settings weibull{{"time", "FU"}, {"event", "status"}, {"latency_model", "weibull"}};
    const Model joined = fit(reference_data("colondc_3000.csv"), weibull + in_days);
    for (const Document& row : known.expected()["predictions"].items()) {
      const auto expected = [&](const char* quantity) {
        return predict(joined, patient_of(row),
                       {{"quantity", quantity}, {"times", comma_list({row["FU"].number()})}})
            .numbers("estimate")[0];
      };
      CHECK_CLOSE(expected("expected_survival"), row["expected_survival"].number(),
                  known.tolerance("survival_abs"));
      CHECK_CLOSE(365.24 * expected("expected_hazard"), row["expected_hazard_per_year"].number(), 0,
                  known.tolerance("hazard_rel"));
    }
    const Model by_column =
        fit(reference_data("colondc_3000.csv"), weibull + Settings{{"expected_hazard", "bhaz"},
                                                                   {"rate_unit", "per_year"},
                                                                   {"time_unit", "days"},
                                                                   {"days_per_year", "365.24"}});
    CHECK_CLOSE(statistic(joined, "loglik"), statistic(by_column, "loglik"), 1e-6);
  }
}
