#include <cmath>

#include "helpers/allocations.hpp"
#include "helpers/fits.hpp"
#include "support/text.hpp"

using namespace testing;

namespace {

double yearly_rate(double age, double year, bool male) {
  return 1e-4 * std::exp(0.08 * age - 0.01 * (year - 2000)) * (male ? 1.5 : 1);
}

/// A made-up population. `left_out` is the start of any rows to omit.
Table life_table(const std::string& left_out = "-") {
  std::string csv = "Age,Year,Sex,rate\n";
  for (int cell = 0; cell < 101 * 20 * 2; ++cell) {
    const int age = cell % 101;
    const int year = 2000 + cell / 101 % 20;
    const bool male = cell >= 101 * 20;
    const std::string row =
        plateau::concat(age, age == 100 ? "+," : ",", year, male ? ",Male," : ",Female,",
                        yearly_rate(age, year, male), "\n");
    if (!row.starts_with(left_out)) csv += row;
  }
  return Table::parse_csv(csv);
}

plateau::Options with_table(const Settings& settings, const Table& table = life_table()) {
  plateau::Options options =
      options_of(Settings{{"rate_unit", "per_year"}, {"time_unit", "years"}} + settings);
  options.set_table("life_table", table);
  return options;
}

const Settings kWeibull{{"latency_model", "weibull"}};

Model truth() {
  return Model::specify(
      Table(),
      with_table(kWeibull +
                 Settings{{"fixed", "cure = 0.4, latency:(Intercept) = 0.5, shape = 1.2"}}));
}

Table cohort() {
  return Table::parse_csv(
      "age,diagnosis,sex\n60.5,2003-01-01,male\n75,2008-06-30,FEMALE\n82,2015-11-02,male\n");
}

Table registry() {
  return truth().simulate(cohort(), {{"rows", "6000"}, {"follow_up", "15"}, {"accrual", "5"}});
}

Numbers ask(const Model& model, const std::string& quantity,
            const Settings& more = {{"times", "8"}}) {
  return predict(model, cohort(), more + Settings{{"quantity", quantity}}).numbers("estimate");
}

}  // namespace

TEST_CASE("a patient moves through the cells as age and date advance together") {
  const double days = 365.25;
  const double by_hand = 0.5 * yearly_rate(60, 2003, true) +
                         (365 / days - 0.5) * yearly_rate(61, 2003, true) +
                         (1.25 - 365 / days) * yearly_rate(61, 2004, true);
  CHECK_CLOSE(ask(truth(), "expected_survival", {{"times", "1.25"}})[0], std::exp(-by_hand), 1e-11);
  CHECK_CLOSE(ask(truth(), "expected_hazard", {{"times", "60"}, {"mortality_multiplier", "2"}})[0],
              2 * yearly_rate(100, 2019, true), 1e-12);
}

TEST_CASE("a relative-survival fit recovers the truth, and its saved model keeps the life table") {
  const Model model =
      Model::load_from_text(Model::fit(registry(), with_table(kWeibull)).save_to_text());
  for (std::size_t j = 0; j < 3; ++j)
    CHECK_CLOSE(estimates(model)[j], estimates(truth())[j], 3 * errors(model)[j]);
  CHECK_EQ(warning_codes(model), "");
  CHECK_LT(statistic(model, "expected_events"), statistic(model, "events"));

  for (std::size_t i = 0; i < 3; ++i) {
    CHECK_CLOSE(ask(model, "survival")[i],
                ask(model, "relative_survival")[i] * ask(model, "expected_survival")[i], 1e-14);
    CHECK_CLOSE(ask(model, "hazard")[i],
                ask(model, "excess_hazard")[i] + ask(model, "expected_hazard")[i], 1e-14);
    CHECK_CLOSE(ask(model, "mean", {})[i], ask(model, "rmst", {{"times", "500"}})[i], 1e-8);
    const double median = ask(model, "quantile", {})[i];
    CHECK_CLOSE(ask(model, "survival", {{"times", plateau::concat(median)}})[i], 0.5, 1e-9);
    CHECK_CLOSE(
        ask(model, "survival", {{"times", "8"}, {"cured_after", "2"}})[i],
        ask(model, "relative_survival", {{"times", "2"}})[i] * ask(model, "expected_survival")[i],
        1e-14);
    CHECK_CLOSE(ask(model, "disease_death_after", {{"times", "0"}})[i] +
                    ask(model, "crude_other", {{"times", "500"}})[i],
                1, 1e-8);
  }
  CHECK_CLOSE(ask(model, "survival", {{"times", "8"}, {"background", "false"}}),
              ask(model, "relative_survival"), 0);
}

TEST_CASE("the options of a fit with a life table can be reused to predict") {
  const plateau::Options options = with_table(kWeibull);
  CHECK_CLOSE(Model::fit(registry(), options).predict(cohort(), options).numbers("estimate")[0],
              0.4, 0.05);
}

TEST_CASE("scoring a lifetime quantity allocates nothing") {
  const plateau::Scorer scorer(truth(), {{"quantity", "loss_of_lifetime"}, {"times", "1"}});
  REQUIRE_EQ(scorer.input_names(), Texts{"age", "diagnosis", "sex"});
  const Numbers patient{60.5, 2003, scorer.level(2, "Male")};
  plateau::Scores scores;
  scorer.score(patient, scores, true);
  const std::size_t before = allocation_count();
  scorer.score(patient, scores, true);
  const std::size_t after = allocation_count();
  CHECK_EQ(after, before);
  CHECK_EQ(scores.estimates[0], ask(truth(), "loss_of_lifetime", {{"times", "1"}})[0]);
}

TEST_CASE("dates read alike however they are spelt, or are refused") {
  const auto survival = [](const std::string& dates) {
    return predict(truth(), Table::parse_csv("age;sex;diagnosis\n" + dates), {{"times", "5"}})
        .numbers("estimate")[0];
  };
  const double expected = survival("70;male;2004-03-05\n");
  for (const char* date :
       {"2004/3/5", "05.03.2004", "05MAR2004", "March 5, 2004", "20040305", "2004-03-05T00:00:00",
        "5/3/2004\n70;male;25/3/2004", "3/5/2004\n70;male;3/25/2004"}) {
    INFO(date);
    CHECK_EQ(survival(std::string("70;male;") + date), expected);
  }
  CHECK_REFUSED(survival("70;male;05/03/2004"), "row 1", "day or its month");
  CHECK_REFUSED(survival("70;male;2004-02-30"), "row 1", "not a date");
  CHECK_REFUSED(survival("70;male;38051"), "not a date");
}

TEST_CASE("a missing cell or an implausible unit is named") {
  const Table data = registry();
  const auto fit_with = [&](const Settings& more, const Table& table = life_table()) {
    return Model::fit(data, with_table(kWeibull + more, table));
  };
  CHECK_REFUSED(fit_with({}, life_table("71,2005,Male")), "age 71, year 2005, sex male");
  CHECK_REFUSED(fit_with({}, life_table("71,")), "no rows for age 71");
  CHECK_REFUSED(fit_with({{"rate_unit", "per_day"}}), "implausible", "rate_unit");
  CHECK_REFUSED(fit_with({{"rate_unit", "unstated"}}), "needs option rate_unit");
  CHECK_REFUSED(fit_with({{"time_unit", "unstated"}}), "needs option time_unit");
  CHECK_REFUSED(fit_with({{"age_unit", "days"}}), "age_unit");
  CHECK_REFUSED(fit_with({{"sex", "cured"}}), "\"cured\", row 1", "female, male");
  CHECK(warns(fit_with({{"time_unit", "days"}}), "implausible_expected", "low"));

  CHECK_REFUSED(fit_with({}, Table::parse_csv("age,rate\n50,0.005\n60,0.01\n70,0.03\n")),
                "\"age\", row 3", "50 to 80");
  CHECK(warns(fit_with({}, Table::parse_csv("age,year,rate\n50,1950,0.01\n80,1950,0.1\n")),
              "old_life_table"));
  CHECK_REFUSED(ask(truth(), "survival", {{"times", "60"}, {"time_unit", "months"}}),
                "are in years");
  const Table past_the_end = truth().predict(
      Table::parse_csv("age\n60\n"),
      with_table({{"times", "5, 30"}}, Table::parse_csv("age,rate\n60,0.01\n70,0.03\n")));
  CHECK_EQ(past_the_end.texts("status"), Texts{"ok", "invalid_value"});

  const Table strays = Table::parse_csv(
      "age,diagnosis,sex\n25000,2003-01-01,male\n70,1990-01-01,male\n70,2003-01-01,x\n");
  CHECK_EQ(predict(truth(), strays, {{"times", "1"}}).texts("status"),
           Texts{"invalid_value", "invalid_value", "unknown_level"});
}
