#include <cmath>

#include "helpers/allocations.hpp"
#include "helpers/fits.hpp"

using namespace testing;

namespace {

Model plain_model() {
  return fit(awkward("00"), {{"incidence", "arm + log(age)"}, {"latency", "arm"}});
}

double ask(const Model& model, const Settings& question, const char* column = "estimate") {
  return predict(model, table_of({{"arm", {1}}, {"age", {60}}, {"so_far", {2}}}), question)
      .numbers(column)[0];
}

}  // namespace

TEST_CASE("the quantities agree with one another") {
  const Model model = plain_model();
  const auto at = [&](const char* quantity, double time) {
    return ask(model, {{"quantity", quantity}, {"times", std::to_string(time)}});
  };
  const double cure = ask(model, {});
  const Numbers c = estimates(model);
  const double predictor = c[0] + c[1] + c[2] * std::log(60);
  CHECK_CLOSE(ask(model, {{"quantity", "incidence_predictor"}}), predictor, 1e-12);
  CHECK_CLOSE(ask(model, {{"quantity", "latency_predictor"}}, "upper"),
              coefficient(model, "latency:arm", "upper"), 1e-12);
  CHECK_CLOSE(cure, 1 / (1 + std::exp(predictor)), 1e-12);
  CHECK_CLOSE(at("survival", 2), cure + (1 - cure) * at("uncured_survival", 2), 1e-14);
  CHECK_CLOSE(at("cumulative_hazard", 2), -std::log(at("survival", 2)), 1e-14);
  CHECK_CLOSE(at("rmst", 20), 20 * cure + (1 - cure) * at("uncured_rmst", 20), 1e-12);
  CHECK_CLOSE(at("conditional_cure", 2), cure / at("survival", 2), 1e-14);
  CHECK_EQ(at("conditional_cure", 11), 1);
  CHECK_CLOSE(ask(model, {{"quantity", "conditional_cure"}, {"survived", "so_far"}}),
              at("conditional_cure", 2), 0);
  CHECK_CLOSE(
      ask(model, {{"quantity", "conditional_survival"}, {"survived", "so_far"}, {"times", "4"}}),
      at("survival", 4) / at("survival", 2), 1e-14);

  CHECK_EQ(ask(model, {{"times", "9"}, {"cured_after", "2"}}), at("survival", 2));

  const double median = ask(model, {{"quantity", "uncured_quantile"}});
  CHECK_LE(at("uncured_survival", median), 0.5);
  CHECK_GT(at("uncured_survival", median - 1e-5), 0.5);
}

TEST_CASE("the covariance table gives the predictor's interval") {
  const Model model = plain_model();
  const Numbers x{1, 1, std::log(60)};
  const Texts columns{"incidence:(Intercept)", "incidence:arm", "incidence:log(age)"};
  double variance = 0;
  for (std::size_t j = 0; j < 3; ++j) {
    for (std::size_t i = 0; i < 3; ++i)
      variance += x[i] * x[j] * model.table("covariance").numbers(columns[j])[i];
  }
  const Settings question{{"quantity", "incidence_predictor"}, {"level", "0.9"}};
  CHECK_CLOSE(ask(model, question, "upper") - ask(model, question),
              1.6448536269514722 * std::sqrt(variance), 1e-10);
}

TEST_CASE("each row carries its own status") {
  const Model model = plain_model();
  const Table patients =
      table_of({{"arm", {1, 1, 1, NAN, 1}}, {"age", {60, 150, 0, 60, INFINITY}}});
  const Table result = predict(model, patients, {{"times", "1"}});
  CHECK_EQ(result.texts("status"),
           Texts{"ok", "outside_range", "invalid_value", "missing_value", "invalid_value"});
  CHECK(std::isfinite(result.numbers("estimate")[1]));
  CHECK(std::isnan(result.numbers("estimate")[2]));
  CHECK_EQ(predict(model, patients, {{"times", "13"}}).texts("status")[0], "beyond_follow_up");
  const Table median = predict(model, patients, {{"quantity", "quantile"}});
  CHECK_EQ(median.texts("status")[0], "not_reached");
  CHECK(std::isinf(median.numbers("estimate")[0]));

  // The latency does not read age.
  CHECK_EQ(
      predict(model, table_of({{"arm", {1}}}), {{"quantity", "uncured_survival"}, {"times", "1"}})
          .texts("status")[0],
      "ok");
}

TEST_CASE("a question that cannot be answered is refused by name") {
  const Model model = plain_model();
  CHECK_REFUSED(ask(model, {{"quantity", "rmst"}}), "rmst", "times");
  CHECK_REFUSED(ask(model, {{"quantity", "cure"}, {"times", "1"}}), "times", "does not apply");
  CHECK_REFUSED(ask(model, {{"times", "1"}, {"survived", "1"}}), "survived", "does not apply");
  CHECK_REFUSED(ask(model, {{"times", "-1"}}), "times", "from 0");
  CHECK_REFUSED(ask(model, {{"quantty", "cure"}}), "Did you mean quantity?");
  CHECK_REFUSED(ask(model, {{"quantity", "survivl"}}), "Did you mean survival?");
  CHECK_REFUSED(predict(model, table_of({{"arm", {1}}})), "no column \"age\"");
  CHECK_REFUSED(ask(fit(awkward("00"), {{"structure", "none"}}), {{"quantity", "cure"}}),
                "structure none");
  CHECK_REFUSED(fit(awkward("00"), {{"structure", "none"}, {"link", "probit"}}), "link");
  CHECK_REFUSED(fit(awkward("00"), {{"structure", "none"}, {"incidence", "arm"}}), "incidence");
}

TEST_CASE("the scorer gives the batch's numbers, outlives its model, and allocates nothing") {
  const Settings formulas{{"incidence", "arm * stage"}, {"latency", "log(arm + 1)"}};
  for (const char* quantity : {"survival", "rmst", "uncured_quantile"}) {
    const Settings question{{"quantity", quantity},
                            {quantity[0] == 'u' ? "probabilities" : "times", "0.5, 0.9"}};
    const plateau::Scorer scorer(fit(awkward("01"), formulas), options_of(question));
    REQUIRE_EQ(scorer.input_names(), Texts{"arm", "stage"});
    Numbers patient{1, 0};
    plateau::Scores scores;
    scorer.score(patient, scores, true);

    const std::string stage = "III";
    const std::size_t before = allocation_count();
    patient[1] = scorer.level(1, stage);
    scorer.score(patient, scores, true);
    const std::size_t after = allocation_count();
    CHECK_EQ(after, before);
    const Table batch =
        predict(fit(awkward("01"), formulas), Table::parse_csv("arm,stage\n1,III"), question);
    CHECK_CLOSE(scores.estimates, batch.numbers("estimate"), 0);
    CHECK_CLOSE(scores.upper, batch.numbers("upper"), 0);
  }
}

TEST_CASE("with thousands of steps, a restricted mean is still the area under them") {
  const Model model = fit(table_of(Truth{}.simulate(8'000, 3)), both_parts("arm + age"));
  const Numbers steps = model.table("baseline").numbers("time");
  plateau::Options at_steps{{"intervals", "false"}};
  at_steps.set_numbers("times", steps);
  for (const double age : {-6.0, 0.0, 9.0, 25.0}) {
    const Table patient = table_of({{"arm", {1}}, {"age", {age}}});
    const Numbers survival = model.predict(patient, at_steps).numbers("estimate");
    for (const double horizon : {0.1, 2.0}) {
      double area = steps[0];
      for (std::size_t k = 0; steps[k] < horizon; ++k)
        area += survival[k] * (std::min(horizon, steps[k + 1]) - steps[k]);
      CHECK_CLOSE(
          predict(model, patient, {{"quantity", "rmst"}, {"times", std::to_string(horizon)}})
                  .numbers("estimate")[0] /
              area,
          1, 1e-8);
    }
  }
}
