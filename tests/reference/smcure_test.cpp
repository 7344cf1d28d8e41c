#include "helpers/reference.hpp"

using namespace testing;

TEST_CASE("the Cox mixture matches fully converged EM, with the information's standard errors") {
  for (const ReferenceCase& known : reference_cases("smcure_*_ph_*")) {
    INFO(known.name);
    const Document& expected = known.expected();
    const Table data = known.data();
    const Model model = fit(
        data, known.settings() + Settings{{"link", known.name.substr(known.name.rfind('_') + 1)}});
    CHECK_CLOSE(statistic(model, "loglik"), expected["loglik"].number(),
                known.tolerance("loglik_abs"));
    for (const Document& row : expected["coefficients"].items()) {
      const std::string name = row["part"].text() + ":" + row["term"].text();
      CHECK_CLOSE(coefficient(model, name), row["estimate"].number(),
                  known.tolerance("estimate_abs"));
      CHECK_CLOSE(coefficient(model, name, "se"), row["se"].number(), 0, known.tolerance("se_rel"));
    }

    const double tolerance = known.tolerance("prediction_abs");
    for (const Document& row : expected["predictions"].items()) {
      const Table patient = patient_of(row["covariates"]);
      const auto predicted = [&](const std::string& quantity, const std::string& times) {
        return predict(model, patient, {{"quantity", quantity}, {"times", times}})
            .numbers("estimate");
      };
      const std::string times = comma_list(row["time"].numbers());
      CHECK_CLOSE(predicted("uncured", "")[0], row["p_uncured"].number(), tolerance);
      CHECK_CLOSE(predicted("survival", times), row["survival"].numbers(), tolerance);
      CHECK_CLOSE(predicted("uncured_survival", times), row["survival_uncured"].numbers(),
                  tolerance);
    }
    for (const char* column : {"time", "cumulative_hazard"}) {
      CHECK_CLOSE(model.table("baseline").numbers(column), expected["baseline"][column].numbers(),
                  tolerance);
    }
    Numbers posterior =
        predict(model, data, {{"quantity", "posterior_uncured"}}).numbers("estimate");
    posterior.resize(20);
    CHECK_CLOSE(posterior, expected["posterior_uncured_first_20_rows"].numbers(), tolerance);
  }
}
