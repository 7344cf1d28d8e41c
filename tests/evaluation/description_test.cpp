// The figures marked R are those of R 4.2 with survival 3.5.
#include <cmath>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

Table describe(const std::string& name, const Table& data, const Settings& settings = {}) {
  return plateau::analyse(name, data, options_of(settings));
}

/// A weighted row for each cell of a table of counts, given column by column.
Table test_counts(const Numbers& counts, std::size_t rows) {
  Columns columns{{"count", counts}};
  for (std::size_t k = 0; k < counts.size(); ++k) {
    const std::size_t column = k / rows;
    columns["level"].push_back(static_cast<double>(k % rows));
    columns["group"].push_back(static_cast<double>(column));
  }
  return describe("cohort", table_of(columns),
                  {{"by", "group"}, {"weight", "count"}, {"variables", "factor(level)"}});
}

Table design(const Settings& settings) {
  return plateau::design_trial(
      options_of(Settings{{"accrual", "3"}, {"simulations", "3000"}} + settings));
}

}  // namespace

TEST_CASE("Kaplan-Meier, its limits and the log-rank test are R's, under heavy ties") {
  const Table curve =
      describe("kaplan_meier", awkward("13"), {{"by", "arm"}, {"times", "4, 1, 99"}});
  CHECK_CLOSE(curve.numbers("at_risk"), {120, 48, 0, 120, 75, 0}, 0);
  CHECK_CLOSE(curve.numbers("estimate"),
              {0.75, 0.390819318824, NAN, 0.916666666667, 0.658697971875, NAN}, 1e-11);
  CHECK_CLOSE(curve.numbers("lower"),
              {0.662349741944, 0.301732451581, NAN, 0.850656934967, 0.563496270963, NAN}, 1e-11);
  CHECK_CLOSE(curve.numbers("upper")[1], 0.478709280707, 1e-11);
  CHECK_NE(curve.text("note", 2), "");

  const Table test = describe("log_rank", awkward("13"), {{"by", "arm"}});
  CHECK_CLOSE(test.numbers("expected"), {54.1013401574, 66.8986598426}, 1e-9);
  CHECK_CLOSE(test.numbers("statistic")[0], 20.7923035659, 1e-9);
  CHECK_CLOSE(describe("log_rank", awkward("01"), {{"by", "stage"}}).numbers("statistic")[0],
              10.6285041966, 1e-9);
  CHECK_REFUSED(describe("log_rank", awkward("13")), "option by");

  CHECK_REFUSED(
      describe("log_rank", Table::parse_csv("time,event,arm\n1,1,A\n2,1,a\n3,0,B\n4,1,B\n"),
               {{"by", "arm"}}),
      "arm", "case");

  const Table follow_up = describe("follow_up", awkward("13"), {{"by", "arm"}});
  CHECK_CLOSE(follow_up.numbers("median_survival"), {3, NAN}, 0);
  CHECK_CLOSE(follow_up.numbers("median_follow_up"), {10, 8}, 0);
}

TEST_CASE("delayed entry and competing risks are R's") {
  const Table curve =
      describe("kaplan_meier", awkward("27"), {{"entry", "entry"}, {"times", "1, 3"}});
  CHECK_CLOSE(curve.numbers("estimate"), {0.834601040964, 0.550660539370}, 1e-11);
  CHECK_CLOSE(curve.numbers("se"), {0.0422531084055, 0.0387935658729}, 1e-11);
  CHECK_CLOSE(describe("log_rank", awkward("27"), {{"entry", "entry"}, {"by", "arm"}})
                  .numbers("statistic")[0],
              10.5070751472, 1e-8);

  const Settings causes{{"event_values", "1"}, {"competing_values", "2"}, {"times", "1, 3"}};
  const Table incidence = describe("cumulative_incidence", awkward("09"), causes);
  CHECK_CLOSE(incidence.numbers("estimate"), {0.169637578073, 0.435539434718}, 1e-11);
  CHECK_CLOSE(incidence.numbers("se"), {0.0244482633645, 0.0326698255754}, 1e-11);
  CHECK_REFUSED(
      describe("cumulative_incidence", awkward("09"), causes + Settings{{"event_values", "1, 2"}}),
      "row", "competing");
}

TEST_CASE("the cohort table's quartiles and tests are R's, and it counts unknowns") {
  const Table ages = describe("cohort", awkward("13"), {{"by", "arm"}});
  CHECK_CLOSE(ages.numbers("lower_quartile")[1], 52.75, 0);
  CHECK_CLOSE(ages.numbers("median")[2], 59.5, 0);
  CHECK_CLOSE(ages.numbers("p")[0], 0.569743454286, 1e-10);
  CHECK_CLOSE(test_counts({3, 1, 1, 3}, 2).numbers("p")[0], 0.485714285714, 1e-10);
  CHECK_CLOSE(test_counts({1, 2, 0, 3, 4, 1, 6, 2, 2, 0, 5, 7}, 4).numbers("p")[0], 0.0699798286965,
              1e-10);
  CHECK_CLOSE(test_counts({10, 20, 30, 25, 15, 12}, 3).numbers("p")[0], 0.000762058541215, 1e-12);
  CHECK_EQ(test_counts({10, 20, 30, 25, 15, 12}, 3).text("test", 0), "Pearson");

  // Too many tables to list. R's figure is from half a million random ones.
  const Table large =
      test_counts({9, 3, 5, 4, 6, 2, 4, 7, 3, 5, 4, 6, 3, 4, 6, 5, 2, 7, 4, 5, 6, 3, 7, 4}, 6);
  CHECK_EQ(large.text("test", 0), "Fisher, simulated");
  CHECK_CLOSE(large.numbers("p")[0], 0.5491, 0.012);

  const Table gaps = describe("cohort_table", awkward("04"), {{"variables", "age"}});
  CHECK_EQ(gaps.text("Level", 1), "Unknown");
  CHECK_NE(gaps.text("Overall (N = 240)", 1), "0");
}

TEST_CASE("RECeUS supports a cure model only with a cure and long follow-up") {
  const auto check = [](const Truth& truth) {
    return describe("receus", table_of(truth.simulate(2000, 5)));
  };
  const Truth plain{.incidence = {0.5, 0, 0}, .log_hazard_ratios = {0, 0}};
  const Table followed = check(plain);
  CHECK_EQ(followed.numbers("supported")[0], 1);
  CHECK_CLOSE(followed.numbers("cure")[0], plain.cure(0, 0), 0.035);
  CHECK_EQ(check({plain.incidence, {0, 0}, 1.5, 1}).numbers("supported")[0], 0);
  CHECK_EQ(check({{30, 0, 0}, {0, 0}}).numbers("supported")[0], 0);
}

TEST_CASE(
    "univariable effects are those of separate fits, and factors have a reference and a test") {
  const Table data = awkward("01");
  const Model model = fit(data, both_parts("arm + stage"));
  const Model alone = fit(data, both_parts("stage"));
  const Table effects = model.analyse("effects", data);
  CHECK_EQ(effects.texts("level"), Texts{"", "I", "II", "III", "IV", "", "I", "II", "III", "IV"});
  CHECK_CLOSE(effects.numbers("estimate")[2], coefficient(model, "incidence:stageII", "ratio"),
              1e-12);
  CHECK_CLOSE(effects.numbers("univariable_lower")[9],
              coefficient(alone, "latency:stageIV", "ratio_lower"), 1e-7);

  // The overall test must not depend on which level is the reference.
  const Table recoded = fit(data, both_parts("arm + stage") + Settings{{"reference", "stage=III"}})
                            .analyse("effects", data);
  CHECK_CLOSE(recoded.numbers("p_overall"), effects.numbers("p_overall"), 1e-6);

  const Table screened = describe("screening", data, {{"reference", "stage=I"}});
  CHECK_CLOSE(screened.numbers("estimate")[3], coefficient(alone, "incidence:stageII", "ratio"),
              1e-12);
  CHECK_EQ(describe("screening", awkward("17")).texts("note").back(), "It does not vary.");
  CHECK_REFUSED(describe("screening", data, {{"folds", "5"}}), "folds");
  CHECK_REFUSED(describe("residuals", data), "needs a model");
  CHECK_REFUSED(describe("kaplan", data), "kaplan_meier");
}

TEST_CASE("trial sizes have the simulated power, and the local formula gives NPHMC's sizes") {
  const Settings slow{{"minimum_follow_up", "1"},
                      {"hazard_ratio", "0.7"},
                      {"cure_odds_ratio", "1.3"},
                      {"control_cure", "0.3"},
                      {"control_rate", "0.4"}};
  const Settings rising =
      slow +
      Settings{{"accrual_shape", "increasing"}, {"control_shape", "1.5"}, {"allocation", "0.4"}};
  const std::vector<std::pair<Settings, double>> designs{
      {{{"minimum_follow_up", "4"},
        {"hazard_ratio", "0.8"},
        {"cure_odds_ratio", "2.25"},
        {"control_cure", "0.1"},
        {"control_rate", "0.5"}},
       321},
      {rising + Settings{{"power", "0.9"}}, 796},
      {slow + Settings{{"accrual_shape", "decreasing"}, {"control_shape", "0.8"}}, 448}};
  for (const auto& [settings, local_size] : designs) {
    const Table found = design(settings);
    CHECK_EQ(found.numbers("local_patients")[0], local_size);
    CHECK_CLOSE(found.numbers("simulated_power"), found.numbers("power"), 0.02);
  }
  CHECK_CLOSE(design(rising + Settings{{"patients", "796"}}).numbers("simulated_power")[0], 0.865,
              0.02);
  const Settings no_effect =
      slow + Settings{{"hazard_ratio", "1"}, {"cure_odds_ratio", "1"}, {"dropout", "0.1"}};
  CHECK_CLOSE(design(no_effect + Settings{{"patients", "200"}}).numbers("simulated_power")[0], 0.05,
              0.012);
  CHECK_REFUSED(design(no_effect), "tell these arms apart");
}

TEST_CASE("a design from historical data is that of the truth behind them") {
  const Truth truth{.incidence = {0.5, -0.8, 0}, .log_hazard_ratios = {-0.4, 0}};
  const Table data = table_of(truth.simulate(40'000, 3));
  const Settings schedule{{"accrual", "2"}, {"minimum_follow_up", "1"}, {"simulations", "0"}};
  const double rate = std::pow(-std::log(truth.uncured_survival(0, 0, 1)), 1 / truth.shape);
  const Table expected =
      design(schedule + Settings{{"control_cure", std::to_string(truth.cure(0, 0))},
                                 {"control_rate", std::to_string(rate)},
                                 {"control_shape", "1.5"},
                                 {"cure_odds_ratio", std::to_string(std::exp(0.8))},
                                 {"hazard_ratio", std::to_string(std::exp(-0.4))}});
  for (const char* family : {"cox", "weibull"}) {
    const Model model = fit(data, both_parts("arm") + Settings{{"latency_model", family}});
    CHECK_CLOSE(model.design_trial(options_of(schedule)).numbers("patients"),
                expected.numbers("patients"), 0, 0.1);
  }
}
