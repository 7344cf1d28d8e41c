#include <cmath>

#include "helpers/parametric_cases.hpp"

using namespace testing;

namespace {

/// The value of the first key that the case's name holds.
std::string by_name(const ReferenceCase& known,
                    const std::vector<std::pair<std::string, std::string>>& values,
                    const std::string& otherwise = "") {
  for (const auto& [key, value] : values) {
    if ((known.name + "_").find("_" + key + "_") != std::string::npos) return value;
  }
  return otherwise;
}

Numbers numbers_or_infinity(const Document& list) {
  Numbers values;
  for (const Document& item : list.items())
    values.push_back(std::holds_alternative<double>(item.value()) ? item.number() : INFINITY);
  return values;
}

void check_predictions(const ReferenceCase& known, const Model& model, const Document& row) {
  const Table patient = patient_of(row["covariates"]);
  const Settings at{{"times", comma_list(row["time"].numbers())}};
  const auto predicted = [&](const std::string& quantity) {
    return predict(model, patient, at + Settings{{"quantity", quantity}});
  };
  if (has(known.file["tolerance"], "survival_abs")) {
    CHECK_CLOSE(predicted("survival").numbers("estimate"), row["survival"].numbers(),
                known.tolerance("survival_abs"));
    return;
  }
  const double relative = known.tolerance("prediction_rel");
  CHECK_CLOSE(predict(model, patient, {{"quantity", "uncured"}}).numbers("estimate")[0],
              row["p_uncured"].number(), 0, relative);
  for (const char* quantity : {"survival", "hazard", "rmst"}) {
    if (has(row, quantity))
      CHECK_CLOSE(predicted(quantity).numbers("estimate"), row[quantity].numbers(), 0, relative);
  }
  if (!has(row, "quantile")) return;
  CHECK_CLOSE(predict(model, patient,
                      {{"quantity", "quantile"},
                       {"probabilities", comma_list(row["quantile_prob"].numbers())}})
                  .numbers("estimate"),
              numbers_or_infinity(row["quantile"]), 0, relative);
  Numbers errors;  // read back from the log-log interval
  for (const double survival : predicted("survival").numbers("estimate")) {
    const double lower = predicted("survival").numbers("lower")[errors.size()];
    errors.push_back(std::log(std::log(lower) / std::log(survival)) / 1.959964 * -survival *
                     std::log(survival));
  }
  CHECK_CLOSE(errors, row["survival_se_delta"].numbers(), 0, known.tolerance("se_rel"));
}

}  // namespace

TEST_CASE("the flexsurvcure cases hold from default starts") {
  for (const ReferenceCase& known : reference_cases("flexsurvcure_*")) {
    INFO(known.name);
    const std::string family = by_name(known, {{"exp", "exponential"}, {"weibull_aft", "weibull"}},
                                       known.name.substr(known.name.rfind("mixture_") + 8));
    const Model model = fit(
        known.data(),
        parametric_settings(known) +
            Settings{
                {"latency_model",
                 by_name(known, {{"weibull_ph", "weibull_ph"}, {"lognormal", "lognormal"}},
                         family)},
                {"structure", by_name(known, {{"nonmixture", "nonmixture"}})},
                {"link", by_name(known, {{"cloglog", "cloglog"}})},
                {"ancillary", by_name(known, {{"ancillary", "shape = groupMedium + groupPoor"}})}});
    check_optimum(known, model);
    check_coefficients(known, model);
    for (const Document& row : known.expected()["predictions"].items())
      check_predictions(known, model, row);
  }
}

TEST_CASE("the EWE paper's tables hold from default starts") {
  for (const ReferenceCase& known : reference_cases("ewe_*")) {
    INFO(known.name);
    const Model model =
        fit(known.data(),
            parametric_settings(known) +
                Settings{{"latency_model", by_name(known, {{"fr", "frechet"}},
                                                   known.name.substr(known.name.rfind('_') + 1))},
                         {"structure", by_name(known, {{"table2", "none"}}, "nonmixture")},
                         {"sample_size", "85"}});
    check_optimum(known, model);
    check_coefficients(known, model);
    const Document& expected = known.expected();
    CHECK_CLOSE(statistic(model, "bic") - statistic(model, "aic"),
                expected["bic_m85"].number() - expected["aic"].number(), 1e-6);
    CHECK_CLOSE(statistic(model, "hqic") - statistic(model, "aic"),
                expected["hqic_m85"].number() - expected["aic"].number(), 1e-6);
    if (!has(expected, "cure_ratio_rx1_over_rx2")) continue;
    const Table ratio = predict(model, table_of({{"rx", {2, 1}}}), {{"contrast", "ratio"}});
    CHECK_CLOSE(ratio.numbers("estimate")[0],
                expected["cure_ratio_rx1_over_rx2"]["estimate"].number(), 1e-5);
    CHECK_CLOSE({ratio.numbers("lower")[0], ratio.numbers("upper")[0]},
                expected["cure_ratio_rx1_over_rx2"]["ci95_delta_log"].numbers(), 1e-5);
  }
}

TEST_CASE("the test of whether anyone is cured has its boundary correction") {
  for (const ReferenceCase& known : reference_cases("tests_*")) {
    const Table ranking = plateau::compare(known.data(), options_of(known.settings()));
    for (const Document& test : known.expected()["tests"].items()[0]["likelihood_ratio"].items()) {
      INFO(known.name, " ", test["latency"].text());
      std::size_t row = 0;
      while (ranking.texts("latency_model").at(row) != test["latency"].text() ||
             ranking.texts("structure")[row] != "mixture")
        ++row;
      CHECK_CLOSE(ranking.numbers("p_no_cure")[row], test["p_value"].number(), 0, 1e-4);
      CHECK_CLOSE(ranking.numbers("cure")[row], test["cure_fraction"].number(), 1e-5);
    }
  }
}

TEST_CASE("sandwich errors match the marginal Weibull model under independence") {
  for (const ReferenceCase& known : reference_cases("geecure_sim_weibull_independence")) {
    const Model model =
        fit(known.data(), parametric_settings(known) + Settings{{"latency_model", "weibull_ph"}});
    for (const Document& row : known.expected()["coefficients"].items()) {
      if (row["part"].text() == "baseline") continue;
      CHECK_CLOSE(coefficient(model, row["part"].text() + ":" + row["term"].text(), "se"),
                  row["se"].number(), 0, 1e-3);
    }
  }
}
