#include <algorithm>
#include <cmath>

#include "helpers/specimens.hpp"

using namespace testing;

namespace {

const Settings kWeibull = both_parts("arm + age") + Settings{{"latency_model", "weibull_ph"}};

double loglik_at(const Model& model, const Table& data, const Numbers& values) {
  return model.with_coefficients(values).likelihood(data).numbers("loglik")[0];
}

/// Rows of every kind at once: exact, censored, interval and left-censored, with late entry,
/// weights and a background hazard.
Columns mixed_rows(std::size_t count) {
  Columns data = Truth{}.simulate(count, 7);
  for (std::size_t i = 0; i < count; ++i) {
    const double time = data["time"][i];
    const bool event = data["event"][i] == 1;
    data["upper"].push_back(event ? time * (i % 3 == 0 ? 1 : 1.5) : NAN);
    data["lower"].push_back(event && i % 3 == 1 && i % 2 == 1 ? 0 : time);
    data["entry"].push_back(i % 2 == 0 ? time / 3 : 0);
    data["w"].push_back(1 + static_cast<double>(i % 3));
    data["rate"].push_back(0.01 * static_cast<double>(i % 4));
  }
  return data;
}

const Settings kMixedColumns{{"time", "lower"},
                             {"time_upper", "upper"},
                             {"entry", "entry"},
                             {"weight", "w"},
                             {"expected_hazard", "rate"}};

}  // namespace

TEST_CASE(
    "the likelihood is that of the predicted curves, and its derivatives are right, for every kind "
    "of row") {
  const Columns data = mixed_rows(37);
  const Table table = table_of(data);
  const Texts links = choices_of("link");
  std::size_t turn = 0;
  for (const Specimen& specimen : specimens()) {
    for (const std::string structure : {"mixture", "nonmixture"}) {
      const std::string& link = links[turn++ % links.size()];
      INFO(specimen.family, " ", structure, " ", link);
      const Model model =
          Model::specify(Table(), options_of(specimen.settings(structure, "cure = 0.3") +
                                             kMixedColumns + Settings{{"link", link}}));
      double expected = 0;
      for (std::size_t i = 0; i < 37; ++i) {
        const double rate = data.at("rate")[i];
        const double lower = data.at("lower")[i];
        const double upper = data.at("upper")[i];
        const Numbers s =
            curve(model, "survival", {data.at("entry")[i], lower, std::isnan(upper) ? 0 : upper});
        double chance = s[1];
        if (upper == lower) chance *= rate + curve(model, "hazard", {lower})[0];
        if (upper > lower) chance -= s[2] * std::exp(-rate * (upper - lower));
        expected += data.at("w")[i] * std::log(chance / s[0]);
      }
      const Table found = model.likelihood(table);
      CHECK_CLOSE(found.numbers("loglik")[0], expected, 1e-8);

      const Texts columns = found.column_names();
      for (std::size_t j = 0; j < found.row_count(); ++j) {
        const auto nudged = [&](double by) {
          Numbers values = estimates(model);
          values[j] += by;
          return model.with_coefficients(values).likelihood(table);
        };
        const Table above = nudged(1e-6);
        const Table below = nudged(-1e-6);
        CHECK_CLOSE(found.numbers("score")[j],
                    (above.numbers("loglik")[0] - below.numbers("loglik")[0]) / 2e-6, 1e-6, 1e-6);
        Numbers bends = above.numbers("score");
        for (std::size_t i = 0; i < bends.size(); ++i)
          bends[i] = (bends[i] - below.numbers("score")[i]) / 2e-6;
        CHECK_CLOSE(found.numbers(columns[5 + j]), bends, 1e-5, 1e-5);
      }
    }
  }
}

TEST_CASE("every family recovers the model that its data were simulated from") {
  for (const Specimen& specimen : specimens()) {
    for (const std::string structure : {"mixture", "nonmixture"}) {
      INFO(specimen.family, " ", structure);
      const Model truth = specimen.model(structure, "cure = 0.3");
      const Table data =
          truth.simulate(Table(), {{"rows", "6000"}, {"follow_up", "30"}, {"accrual", "25"}});
      const Model model = fit(data, specimen.settings(structure) + Settings{{"fixed", ""}});
      const double gain = statistic(model, "loglik") - truth.likelihood(data).numbers("loglik")[0];
      CHECK_GE(gain, 0);
      CHECK_LT(2 * gain, 21);  // chi-squared on at most 5 degrees of freedom
      CHECK_CLOSE(curve(model, "survival", {0.3, 1, 3}), curve(truth, "survival", {0.3, 1, 3}),
                  0.02);
    }
  }
}

TEST_CASE("intervals cover the truth with delayed entry, intervals and clusters together") {
  constexpr int kReplicates = 1000;
  const Truth truth{.follow_up = 1e9};  // censoring comes below, on the grid of the intervals
  const Numbers targets{0.5, -0.8, 0.5, 0, -0.4, 0.3, std::log(1.5), truth.survival(1, 0.5, 1)};
  Numbers coverage(targets.size());
  for (uint64_t seed = 1; seed <= kReplicates; ++seed) {
    Columns all = truth.simulate(1500, seed);
    std::vector<std::size_t> observed;
    for (std::size_t i = 0; i < 1500; ++i) {
      const double entry = all["entry"].emplace_back(0.25 * static_cast<double>(i % 3));
      double& time = all["time"][i];
      const double last_seen = 1 + static_cast<double>(i % 7);
      if (time > last_seen) all["event"][i] = 0;
      time = std::min(time, last_seen);
      if (time > entry) observed.insert(observed.end(), 2, i);  // each patient twice: one cluster
      const bool in_interval = all["event"][i] == 1 && i % 2 == 0;
      all["upper"].push_back(in_interval ? std::ceil(4 * time) / 4 : NAN);
      if (in_interval) time = all["upper"][i] - 0.25;
      all["id"].push_back(static_cast<double>(i));
    }
    const Model model =
        fit(table_of(select_rows(all, observed)), kWeibull + Settings{{"entry", "entry"},
                                                                      {"time_upper", "upper"},
                                                                      {"event", "event"},
                                                                      {"cluster", "id"}});
    const Table survival =
        predict(model, table_of({{"arm", {1}}, {"age", {0.5}}}), {{"times", "1"}});
    Numbers lower = model.table("coefficients").numbers("lower");
    Numbers upper = model.table("coefficients").numbers("upper");
    lower.push_back(survival.numbers("lower")[0]);
    upper.push_back(survival.numbers("upper")[0]);
    for (std::size_t j = 0; j < targets.size(); ++j)
      coverage[j] += lower[j] <= targets[j] && targets[j] <= upper[j] ? 1.0 / kReplicates : 0;
  }
  CHECK_CLOSE(coverage, Numbers(coverage.size(), 0.95), 0.02);
  MESSAGE("coverage from ", std::ranges::min(coverage), " to ", std::ranges::max(coverage));
}

TEST_CASE("weights equal repeated rows, with every kind of row") {
  const Columns data = mixed_rows(400);
  std::vector<std::size_t> repeated;
  for (std::size_t i = 0; i < 400; ++i) repeated.insert(repeated.end(), 1 + i % 3, i);
  const Model weighted = fit(table_of(data), kWeibull + kMixedColumns);
  const Model expanded = fit(table_of(select_rows(data, repeated)),
                             kWeibull + kMixedColumns + Settings{{"weight", ""}});
  CHECK_CLOSE(estimates(weighted), estimates(expanded), 1e-8);
  CHECK_CLOSE(errors(weighted), errors(expanded), 1e-7);
  CHECK_CLOSE(weighted.likelihood(table_of(data)).numbers("score"), Numbers(7), 1e-7);
}

TEST_CASE("fixing parameters gives the nested model") {
  const Table data = awkward("00");
  const auto with = [&](const Settings& more) { return fit(data, kWeibull + more); };
  const Model exponential = with({{"latency_model", "exponential"}});
  const Model held = with({{"fixed", "shape = 1"}});
  CHECK_CLOSE(statistic(held, "aic"), statistic(exponential, "aic"), 1e-8);
  CHECK_CLOSE(coefficient(held, "latency:arm", "se"), coefficient(exponential, "latency:arm", "se"),
              1e-7);
  CHECK(std::isnan(coefficient(held, "baseline:log_shape", "se")));
  CHECK_CLOSE(statistic(with({{"latency_model", "gengamma"}, {"fixed", "Q = 1"}}), "loglik"),
              statistic(with({}), "loglik"), 1e-8);
  CHECK_CLOSE(statistic(with({{"latency_model", "spline"}, {"df", "1"}}), "loglik"),
              statistic(with({}), "loglik"), 1e-7);
  CHECK_CLOSE(statistic(with({{"fixed", "incidence:(Intercept) = 0"}}), "loglik"),
              statistic(with({{"incidence", "0 + arm + age"}}), "loglik"), 1e-8);
  CHECK_CLOSE(estimates(with({{"start", "shape = 3, latency:age = 0.1"}})), estimates(with({})),
              1e-7);

  for (const std::string& link : choices_of("link")) {
    INFO(link);
    const Settings overall{{"incidence", "1"}, {"link", link}};
    CHECK_CLOSE(statistic(with(overall + Settings{{"fixed", "cure = 0"}}), "aic"),
                statistic(with({{"incidence", "1"}, {"structure", "none"}}), "aic"), 1e-7);
    CHECK_CLOSE(with(overall + Settings{{"fixed", "cure = 0.2"}})
                    .table("cure_fraction")
                    .numbers("estimate")[0],
                0.2, 1e-12);
    CHECK_CLOSE(statistic(with(overall), "loglik"), statistic(with({{"incidence", "1"}}), "loglik"),
                1e-7);
  }
  CHECK_REFUSED(with({{"fixed", "cure = 0.2"}}), "incidence is 1");
  CHECK_REFUSED(with({{"fixed", "sigma = 1"}}), "sigma", "baseline:log_shape");
  CHECK_REFUSED(with({{"ancillary", "Q = arm"}}), "log_shape");
  CHECK_REFUSED(with({{"ancillary", "shape = arm; shape = age"}}), "twice");
  CHECK_REFUSED(with({{"df", "3"}}), "df", "does not apply");
}

TEST_CASE("covariates on every parameter equal a separate fit for each group") {
  const Columns data = Truth{}.simulate(800, 9);
  for (const Settings& family :
       {Settings{{"latency_model", "gengamma"}, {"ancillary", "sigma = arm; Q = arm"}},
        Settings{{"latency_model", "spline"}, {"knots", "0.05, 0.7, 4"}, {"time_varying", "arm"}},
        Settings{{"latency_model", "piecewise"}, {"knots", "0.5, 1"}, {"time_varying", "arm"}}}) {
    double apart = 0;
    for (const double arm : {0, 1}) {
      std::vector<std::size_t> rows;
      for (std::size_t i = 0; i < 800; ++i)
        rows.insert(rows.end(), data.at("arm")[i] == arm ? 1 : 0, i);
      apart += statistic(fit(table_of(select_rows(data, rows)),
                             family + Settings{{"ancillary", ""}, {"time_varying", ""}}),
                         "loglik");
    }
    CHECK_CLOSE(statistic(fit(table_of(data), family + both_parts("arm")), "loglik"), apart, 1e-6);
  }
}

TEST_CASE("a maximum on a bound is reached and reported") {
  const Settings high_risk = both_parts("high_risk") + Settings{{"latency_model", "weibull"}};
  const Model identity = fit(awkward("20"), high_risk + Settings{{"link", "identity"}});
  CHECK(warns(identity, "at_bound"));
  CHECK_CLOSE(statistic(identity, "loglik"), statistic(fit(awkward("20"), high_risk), "loglik"),
              1e-5);

  // The background explains more than all the late deaths, so a free spline would turn upwards.
  Columns data = Truth{}.simulate(1000, 3);
  data["rate"].assign(1000, 0.03);
  const Model spline =
      fit(table_of(data),
          {{"latency_model", "spline"}, {"structure", "none"}, {"expected_hazard", "rate"}});
  CHECK(warns(spline, "at_bound"));
  CHECK_EQ(statistic(spline, "converged"), 1);
  CHECK(std::ranges::is_sorted(curve(spline, "survival", {1, 2, 3, 4, 6, 9, 50}), std::greater()));
}

TEST_CASE("splines with a continuous time-varying effect converge, and rise for every fitted row") {
  const Table colon = Table::read_csv(source_path("examples/colon.csv"));
  for (const auto& [family, option] :
       {std::pair{"latent_spline", "latency"}, std::pair{"spline", "time_varying"}}) {
    INFO(std::string(family));
    const Model nested = fit(colon, {{"latency_model", family}});
    const Model model = fit(colon, {{"latency_model", family}, {option, "age + arm"}});
    CHECK_EQ(statistic(model, "converged"), 1);
    CHECK_GT(statistic(model, "loglik"), statistic(nested, "loglik"));
    CHECK_EQ(predict(model, colon, {{"times", "500"}}).texts("status"),
             Texts(colon.row_count(), "ok"));
  }
}

TEST_CASE("a far fixed value does not strand the other coefficients") {
  // With the first arm all uncured at 20 already, 40 is no different.
  const Settings settings{{"latency_model", "lognormal"}, {"incidence", "arm"}};
  const auto loglik = [&](const char* fixed) {
    return statistic(fit(awkward("00"), settings + Settings{{"fixed", fixed}}), "loglik");
  };
  CHECK_CLOSE(loglik("incidence:(Intercept) = 40"), loglik("incidence:(Intercept) = 20"), 1e-5);

  // Under short follow-up, "nobody in the first arm is cured" cannot be ruled out.
  const Table data = table_of(Truth{.follow_up = 1.2}.simulate(300, 2));
  const Table profile = fit(data, settings + Settings{{"profile", "true"}}).table("profile");
  CHECK(std::isinf(profile.numbers("upper")[0]));
}

TEST_CASE("an event column beside intervals is used, not ignored") {
  Columns data = Truth{}.simulate(200, 1);
  data["upper"] = data["time"];
  const Settings weibull{{"latency_model", "weibull"}};
  CHECK_CLOSE(estimates(fit(table_of(data), weibull + Settings{{"time_upper", "upper"}})),
              estimates(fit(table_of(data), weibull)), 1e-8);
}

TEST_CASE("at a profile limit the deviance has risen by z squared") {
  const Table data = awkward("00");
  const Settings settings = kWeibull + Settings{{"incidence", "1"}};
  const Model model = fit(data, settings + Settings{{"profile", "true"}});
  const Table profile = model.table("profile");
  for (const auto& [row, name] :
       {std::pair{2U, "latency:arm"}, std::pair{4U, "log_shape"}, std::pair{5U, "cure"}}) {
    for (const char* side : {"lower", "upper"}) {
      const Model held =
          fit(data, settings + Settings{{"fixed", std::string(name) + "=" +
                                                      std::to_string(profile.numbers(side)[row])}});
      CHECK_CLOSE(2 * (statistic(model, "loglik") - statistic(held, "loglik")), 3.841459, 1e-3);
    }
  }
  const Table separated =
      fit(awkward("20"), kWeibull + Settings{{"incidence", "high_risk"}, {"profile", "true"}})
          .table("profile");
  CHECK_GT(separated.numbers("lower")[1], 1);
  CHECK_LT(separated.numbers("lower")[1], 4);
  CHECK(std::isinf(separated.numbers("upper")[1]));
}

TEST_CASE("the Hessian at the estimate inverts to the covariance, in the user's units") {
  const Table data = awkward("00");
  const Model model = fit(data, kWeibull);
  const Table hessian = model.likelihood(data);
  const Table covariance = model.table("covariance");
  CHECK_CLOSE(loglik_at(model, data, estimates(model)), statistic(model, "loglik"), 1e-9);
  for (const char* name : {"incidence:(Intercept)", "latency:age"}) {
    double product = 0;
    for (std::size_t i = 0; i < 7; ++i)
      product -= hessian.numbers(name)[i] * covariance.numbers(name)[i];
    CHECK_CLOSE(product, 1, 1e-4);
  }
  CHECK_REFUSED(model.with_coefficients({1, 2}), "takes 7");
  CHECK_REFUSED(fit(data).likelihood(data), "moves in steps");
}

TEST_CASE("impossible outcomes are refused by row") {
  const Settings settings{{"latency_model", "weibull"}};
  CHECK_REFUSED(
      fit(Table::parse_csv("time,upper\n1,2\n3,2\n"), settings + Settings{{"time_upper", "upper"}}),
      "\"upper\", row 2", "before it starts");
  CHECK_REFUSED(fit(Table::parse_csv("time,event,entry\n1,1,0\n2,1,3\n"),
                    settings + Settings{{"entry", "entry"}}),
                "\"entry\", row 2");
  CHECK_REFUSED(fit(awkward("00"), settings + Settings{{"cluster", "arm"}}), "2 clusters");
  CHECK_REFUSED(fit(awkward("13"), {{"latency_model", "spline"}, {"df", "9"}}), "too few distinct");
}

TEST_CASE("a spline through few events cannot gain by falling between them") {
  const Table data = Table::read_csv(source_path("tests/data/five_events.csv"));
  const Model model = fit(data, both_parts("arm") + Settings{{"latency_model", "spline"}});
  const Numbers densities =
      predict(model, table_of({{"arm", {0}}}),
              {{"quantity", "density"}, {"times", "0.011042, 0.023689, 0.047278, 0.355822"}})
          .numbers("estimate");
  CHECK_GT(std::ranges::min(densities), 1e-3);
}
