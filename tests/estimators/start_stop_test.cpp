#include <cmath>

#include "helpers/reference.hpp"
#include "helpers/trials.hpp"

using namespace testing;

namespace {

const Settings kStartStop{{"id", "id"}, {"entry", "start"}};

void add_row(Columns& data, const std::map<std::string, double>& cells) {
  for (const auto& [name, value] : cells) data[name].push_back(value);
}

/// Each row as several, cut at the given times.
Columns split_at(const Columns& data, const Numbers& cuts) {
  Columns split;
  for (std::size_t row = 0; row < data.at("time").size(); ++row) {
    std::map<std::string, double> cells{{"id", static_cast<double>(row)}, {"start", 0}};
    for (const auto& [name, values] : data) cells[name] = values[row];
    for (const double cut : cuts) {
      if (cut <= cells["start"] || cut >= cells["time"]) continue;
      std::map<std::string, double> early = cells;
      early["time"] = cells["start"] = cut;
      early["event"] = 0;
      add_row(split, early);
    }
    add_row(split, cells);
  }
  return split;
}

/// The uncured have hazard e^(0.6 dose - 0.4 arm), and the dose is drawn afresh every half unit.
Columns dosing_trial(uint64_t seed) {
  Draws draws(seed);
  Columns data;
  for (int id = 0; id < 400; ++id) {
    const double arm = draws.uniform() < 0.5 ? 0 : 1;
    const bool cured = draws.uniform() > logistic(0.8 - 0.8 * arm);
    const double last_seen = 12 * draws.uniform();
    bool event = false;
    for (double start = 0; start < last_seen && !event; start += 0.5) {
      const double dose = draws.normal();
      const double onset = start + draws.exponential() * std::exp(0.4 * arm - 0.6 * dose);
      const double stop = std::min(start + 0.5, last_seen);
      event = !cured && onset < stop;
      add_row(data, {{"id", id},
                     {"start", start},
                     {"time", event ? onset : stop},
                     {"event", event ? 1 : 0},
                     {"arm", arm},
                     {"dose", dose}});
    }
  }
  return data;
}

void check_same_model(const Model& one, const Model& other, double limits) {
  CHECK_CLOSE(statistic(one, "bic"), statistic(other, "bic"), 1e-7);
  CHECK_CLOSE(estimates(one), estimates(other), 1e-6);
  CHECK_CLOSE(errors(one), errors(other), 1e-6);
  CHECK_CLOSE(one.table("cure_fraction").numbers("se"), other.table("cure_fraction").numbers("se"),
              1e-6);
  const Table patient = table_of({{"arm", {1}}, {"age", {0.5}}});
  for (const char* column : {"estimate", "lower", "upper"})
    CHECK_CLOSE(predict(one, patient, {{"times", "0.4, 1, 2"}}).numbers(column),
                predict(other, patient, {{"times", "0.4, 1, 2"}}).numbers(column), limits);
}

}  // namespace

TEST_CASE("without cure, start-stop rows with gaps, strata and ties give coxph's answers") {
  // From R's survival 3.5, on the example's rows less every fifth, with event times rounded up.
  const Table file = Table::read_csv(source_path("examples/start_stop.csv"));
  Columns data;
  for (const char* name : {"id", "tstart", "tstop", "status", "z1", "x1", "x5"})
    data[name] = file.numbers(name);
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < data["id"].size(); ++row) {
    if (data["status"][row] == 1) data["tstop"][row] = std::ceil(data["tstop"][row] * 10) / 10;
    if (row % 5 != 4) kept.push_back(row);
  }
  const Table table = table_of(select_rows(data, kept));
  const Settings settings{{"structure", "none"}, {"id", "id"},        {"entry", "tstart"},
                          {"time", "tstop"},     {"event", "status"}, {"latency", "z1 + x1"},
                          {"strata", "x5"}};
  const auto figures = [](const Model& model) {
    return Numbers{estimates(model)[0], estimates(model)[1], errors(model)[0], errors(model)[1],
                   statistic(model, "partial_loglik")};
  };
  const Model breslow = fit(table, settings);
  CHECK_CLOSE(figures(breslow),
              {0.34763199867, 0.617986703759, 0.0690678241202, 0.0722101481938, -948.3611611003},
              1e-8);
  CHECK_CLOSE(
      figures(fit(table, settings + Settings{{"ties", "efron"}})),
      {0.3676630057529, 0.6499326257889, 0.0693212773116, 0.0725778884048, -937.4869007411876},
      1e-8);
  const Table survival = predict(breslow, table_of({{"z1", {0.5}}, {"x1", {1}}, {"x5", {1}}}),
                                 {{"times", "0.5, 1.5"}});
  CHECK_CLOSE(survival.numbers("estimate"), {0.5056648176345, 0.0954463726902}, 1e-8);
  CHECK_CLOSE(survival.numbers("lower"), {0.4063454263498, 0.0499999775343}, 1e-8);
}

TEST_CASE("splitting a patient's row changes nothing") {
  Columns data = Truth{}.simulate(500, 4);
  const Settings settings = both_parts("arm + age");
  for (const Settings& more :
       std::vector<Settings>{{}, {{"tail", "exponential"}}, {{"ties", "efron"}}}) {
    if (more.contains("ties")) {
      for (double& time : data["time"]) time = std::ceil(time * 10) / 10;
    }
    check_same_model(fit(table_of(split_at(data, {0.3, 0.9, 2, 6})), settings + more + kStartStop),
                     fit(table_of(data), settings + more), 1e-6);
  }
}

TEST_CASE("tables count subjects, not their rows") {
  const Columns data = Truth{}.simulate(300, 5);
  const Table whole = table_of(data);
  const Table split = table_of(split_at(data, {0.3, 0.9, 2, 6}));
  for (const char* latency : {"cox", "weibull"}) {
    const Settings settings = both_parts("arm + age") + Settings{{"latency_model", latency}};
    const Model of_whole = fit(whole, settings);
    const Model of_split = fit(split, settings + kStartStop);
    check_same_model(of_split, of_whole, 1e-5);
    for (const auto& [name, column] : {std::pair("follow_up", "n"),
                                       {"follow_up", "median_follow_up"},
                                       {"kaplan_meier", "censored"},
                                       {"cohort", "n"},
                                       {"cohort", "p"}}) {
      const plateau::Options by_arm = options_of({{"by", "arm"}});
      CHECK_CLOSE(of_split.analyse(name, split, by_arm).numbers(column),
                  of_whole.analyse(name, whole, by_arm).numbers(column), 1e-9);
    }
    CHECK(std::ranges::all_of(of_split.analyse("metrics", split).numbers("estimate"),
                              [](double x) { return std::isnan(x); }));
  }
}

TEST_CASE("a gap is a second entry") {
  Columns data = split_at(Truth{}.simulate(500, 5), {0.4, 0.7});
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < data["id"].size(); ++row) {
    if (data["start"][row] != 0.4 || std::fmod(data["id"][row], 2) == 0) kept.push_back(row);
  }
  const Table table = table_of(select_rows(data, kept));
  const Model by_subject = fit(table, both_parts("arm + age") + kStartStop);
  const Model by_row = fit(table, both_parts("arm + age") + Settings{{"entry", "start"}});
  CHECK_CLOSE(statistic(by_subject, "loglik"), statistic(by_row, "loglik"), 1e-8);
  CHECK_CLOSE(errors(by_subject), errors(by_row), 1e-6);
}

TEST_CASE("strata that share no coefficient are separate fits") {
  const Columns data = Truth{}.simulate(6'000, 6);
  const Model both = fit(table_of(data), {{"incidence", "arm"}, {"strata", "arm"}});
  for (const double arm : {0, 1}) {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < 6'000; ++row) {
      if (data.at("arm")[row] == arm) rows.push_back(row);
    }
    const Model alone = fit(table_of(select_rows(data, rows)));
    for (const char* quantity : {"survival", "rmst"}) {
      for (const char* column : {"estimate", "lower"}) {
        const auto answer = [&](const Model& model) {
          return predict(model, table_of({{"arm", {arm}}}),
                         {{"quantity", quantity}, {"times", "0.5, 2"}})
              .numbers(column);
        };
        CHECK_CLOSE(answer(both), answer(alone), 1e-5);
      }
    }
  }
}

TEST_CASE("intervals cover the truth with a time-varying covariate") {
  const double uncured = std::exp(-std::exp(0.3 - 0.4));
  Recovery recovery({0.8, -0.8, -0.4, 0.6, 0.5 + 0.5 * uncured});
  for (uint64_t seed = 1; seed <= 300; ++seed) {
    const Model model = fit(table_of(dosing_trial(seed)),
                            kStartStop + Settings{{"incidence", "arm"}, {"latency", "arm + dose"}});
    recovery.add({model.table("coefficients"),
                  predict(model, table_of({{"arm", {1}}, {"dose", {0.5}}}), {{"times", "1"}})});
  }
  CHECK_CLOSE(recovery.means(), recovery.truths(), 0.04);
  CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.04);
}

TEST_CASE("intervals cover the truth under delayed entry") {
  const Truth truth;
  Recovery recovery({0.5, -0.8, 0.5, -0.4, 0.3, truth.survival(1, 0.5, 1)});
  for (uint64_t seed = 1; seed <= 400; ++seed) {
    Columns data = truth.simulate(900, seed);
    Draws draws(seed + 1'000);
    std::vector<std::size_t> seen;
    for (std::size_t row = 0; row < 900; ++row) {
      if (data["start"].emplace_back(std::max(0.0, 1.5 * draws.uniform() - 0.5)) <
          data["time"][row])
        seen.push_back(row);
    }
    const Model model = fit(table_of(select_rows(data, seen)),
                            both_parts("arm + age") + Settings{{"entry", "start"}});
    recovery.add({model.table("coefficients"),
                  predict(model, table_of({{"arm", {1}}, {"age", {0.5}}}), {{"times", "1"}})});
  }
  CHECK_CLOSE(recovery.means(), recovery.truths(), 0.03);
  CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.035);
}

TEST_CASE("a smooth tail continues the baseline as a power of time, in every prediction") {
  const Table data = table_of(Truth{.follow_up = 4}.simulate(3'000, 7));
  const Table patient = table_of({{"arm", {1}}, {"age", {-3}}});
  for (const std::string tail : {"exponential", "weibull"}) {
    const Model model = fit(data, both_parts("arm + age") + Settings{{"tail", tail}});
    const double last = statistic(model, "last_event");
    const double power = tail == "weibull" ? statistic(model, "tail_shape") : 1;
    CHECK_CLOSE(power, tail == "weibull" ? 1.5 : 1, 0.15);
    const auto at = [&](const char* quantity, const Numbers& times) {
      return predict(model, patient, {{"quantity", quantity}, {"times", comma_list(times)}})
          .numbers("estimate");
    };
    const Numbers hazards = at("uncured_cumulative_hazard", {last, 2 * last});
    CHECK_CLOSE(hazards[1] / hazards[0], std::pow(2, power), 1e-12);
    const double level = at("uncured_survival", {1.5 * last})[0];
    CHECK_CLOSE(
        predict(model, patient,
                {{"quantity", "uncured_quantile"}, {"probabilities", comma_list({1 - level})}})
            .numbers("estimate")[0],
        1.5 * last, 1e-8);
    const Numbers areas = at("uncured_rmst", {last, 1.499 * last, 1.501 * last});
    CHECK_CLOSE((areas[2] - areas[1]) / (0.002 * last), level, 0, 1e-4);
    CHECK_CLOSE(at("uncured_rmst", {last * (1 + 1e-12)})[0], areas[0], 1e-9);
  }
}

TEST_CASE("the incidence takes a subject's first row unless told otherwise") {
  Columns data = dosing_trial(1);
  const Settings settings = kStartStop + Settings{{"incidence", "dose"}, {"latency", "dose"}};
  for (std::size_t row = 0; row < data["id"].size(); ++row)
    data["first"].push_back(data["start"][row] == 0 ? data["dose"][row] : data["first"].back());
  CHECK_CLOSE(estimates(fit(table_of(data), settings)),
              estimates(fit(table_of(data), settings + Settings{{"incidence", "first"},
                                                                {"incidence_row", "last"}})),
              1e-9);
  CHECK(warns(fit(table_of(data), settings + Settings{{"incidence", "start"}}), "constant_term",
              "start"));
}

TEST_CASE("a start is where the climb begins") {
  const Settings settings = both_parts("arm + age");
  const Model model = fit(awkward("00"), settings);
  const Model again = fit(awkward("00"), settings + Settings{{"start", as_start(model)}});
  CHECK_LE(statistic(again, "iterations"), 1);
  CHECK_CLOSE(estimates(fit(awkward("00"), settings + Settings{{"start", "latency:arm = 2"}})),
              estimates(model), 1e-7);
}

TEST_CASE("faulty start-stop rows name the subject") {
  const Columns sound{{"id", {7, 7, 8, 9}},    {"start", {0, 2, 0, 0}}, {"time", {2, 5, 3, 9}},
                      {"event", {0, 1, 1, 0}}, {"site", {1, 1, 1, 2}},  {"w", {1, 1, 1, 1}}};
  const auto with = [&](const std::string& column, std::size_t row, double value,
                        const Settings& more = {}) {
    Columns data = sound;
    data[column][row] = value;
    return fit(table_of(data), kStartStop + more);
  };
  for (const std::string latency : {"cox", "weibull"}) {
    const Settings model{{"latency_model", latency}};
    CHECK_REFUSED(with("start", 1, 1, model), "subject \"7\"", "row 2", "overlap");
    CHECK_REFUSED(with("start", 1, 6, model), "subject \"7\"", "row 2", "not before");
    CHECK_REFUSED(with("event", 0, 1, model), "subject \"7\"", "after its event");
  }
  CHECK_REFUSED(with("w", 1, 2, {{"weight", "w"}}), "subject \"7\"", "weight");
  CHECK_REFUSED(with("site", 1, 2, {{"strata", "site"}}), "subject \"7\"", "stratum");
  CHECK_REFUSED(with("site", 3, 2, {{"strata", "site"}}), "Stratum \"2\"", "no events");
  CHECK_REFUSED(predict(with("w", 0, 1), table_of(sound), {{"quantity", "posterior_uncured"}}),
                "start-stop");
}

TEST_CASE("starting from a thinned sample saves steps and changes nothing") {
  Columns data = Truth{}.simulate(9'000, 6);
  Draws draws(6);
  for (double& time : data["time"]) {
    time = std::ceil(time * 500) / 500;
    data["site"].push_back(std::floor(3 * draws.uniform()));
    data["late"].push_back(draws.uniform() < 0.3 ? time * draws.uniform() : 0);
  }
  const Table whole = table_of(data);
  const Table split = table_of(split_at(data, {0.5}));
  for (const Settings& more : std::vector<Settings>{{{"strata", "site"}, {"ties", "efron"}},
                                                    {{"entry", "late"}, {"tail", "weibull"}},
                                                    kStartStop}) {
    const Table& rows = more.contains("id") ? split : whole;
    const Model quick = fit(rows, both_parts("arm + age") + more);
    const Model plain =
        fit(rows, both_parts("arm + age") + more + Settings{{"start", "latency:arm = 0"}});
    CHECK_CLOSE(estimates(quick), estimates(plain), 1e-7);
    CHECK_CLOSE(errors(quick), errors(plain), 1e-6);
    CHECK_LT(statistic(quick, "iterations"), statistic(plain, "iterations"));
  }
}
