#include <algorithm>
#include <cmath>

#include "helpers/reference.hpp"
#include "helpers/trials.hpp"

using namespace testing;

namespace {

/// The usual trial, with columns noise0, noise1, ... that have no effect.
Columns with_noise(std::size_t rows, std::size_t columns, uint64_t seed) {
  Columns data =
      Truth{.incidence = {0.8, -1.4, 1}, .log_hazard_ratios = {0, 0.8}}.simulate(rows, seed);
  Draws draws(seed + 500);
  for (std::size_t j = 0; j < columns; ++j) {
    Numbers& values = data["noise" + std::to_string(j)] = Numbers(rows);
    std::ranges::generate(values, [&] { return draws.normal(); });
  }
  return data;
}

/// Whether it has the three true effects, and how many others.
std::pair<bool, double> selection_of(const Model& model) {
  const bool has_all =
      std::ranges::all_of(Texts{"incidence:arm", "incidence:age", "latency:age"},
                          [&](const std::string& name) { return coefficient(model, name) != 0; });
  return {has_all, statistic(model, "selected") - 3};
}

}  // namespace

TEST_CASE("with no penalty each kind is maximum likelihood, and with enough it selects nothing") {
  const Table data = table_of(with_noise(400, 30, 1));
  for (const std::string latency : {"cox", "weibull", "proportional_odds"}) {
    const Settings settings = both_parts(".") + Settings{{"latency_model", latency}};
    for (const std::string penalty : {"lasso", "adaptive_lasso", "elastic_net", "scad"}) {
      INFO(latency, " ", penalty);
      const auto at = [&](const char* lambda) {
        return fit(data, settings + Settings{{"penalty", penalty},
                                             {"incidence_lambda", lambda},
                                             {"latency_lambda", lambda}});
      };
      CHECK_CLOSE(estimates(at("0")), estimates(fit(data, settings)), 1e-6);
      CHECK_EQ(statistic(at("10"), "selected"), 0);
      CHECK_CLOSE(statistic(at("10"), "loglik"),
                  statistic(fit(data, {{"latency_model", latency}}), "loglik"), 1e-7);
    }
  }
}

TEST_CASE("a parametric elastic net meets its optimality conditions, with more columns than rows") {
  const Columns columns = with_noise(120, 150, 2);
  const Table data = table_of(columns);
  const Model model = fit(data, both_parts(".") + Settings{{"latency_model", "weibull_ph"},
                                                           {"penalty", "elastic_net"},
                                                           {"incidence_lambda", "0.12"},
                                                           {"latency_lambda", "0.25"}});
  CHECK_GT(statistic(model, "selected"), 10);
  const auto each = [&](const char* quantity) {
    return predict(model, data, {{"quantity", quantity}}).numbers("estimate");
  };
  const Numbers uncured = each("uncured");
  const Numbers posterior = each("posterior_uncured");
  const Numbers log_ratio = each("latency_predictor");
  const double shape = std::exp(coefficient(model, "baseline:log_shape"));
  const Table found = model.table("coefficients");
  for (std::size_t j = 0; j < found.numbers("estimate").size(); ++j) {
    if (!columns.contains(found.text("term", j))) continue;
    const Numbers& x = columns.at(found.text("term", j));
    const bool in_incidence = found.text("part", j) == "incidence";
    std::array<double, 3> sums{};
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double residual =
          in_incidence ? posterior[i] - uncured[i]
                       : columns.at("event")[i] - posterior[i] * std::exp(log_ratio[i]) *
                                                      std::pow(columns.at("time")[i], shape);
      sums = {sums[0] + residual * x[i], sums[1] + x[i], sums[2] + x[i] * x[i]};
    }
    const double deviation = std::sqrt((sums[2] - sums[1] * sums[1] / 120) / 119);
    const double pull = sums[0] / (120 * deviation * (in_incidence ? 0.12 : 0.25));
    const double size = found.numbers("estimate")[j] * deviation;
    CHECK_CLOSE(pull,
                size == 0 ? std::clamp(pull, -0.5, 0.5) : std::copysign(0.5, size) + 0.5 * size,
                1e-6);
  }
}

TEST_CASE("selection finds the true terms, and few others") {
  for (const auto& [more, most_false] : std::vector<std::pair<Settings, double>>{
           {{{"penalty", "lasso"}}, 1.5},
           {{{"penalty", "scad"}}, 0.7},
           {{{"penalty", "adaptive_lasso"}, {"latency_model", "weibull"}}, 0.7},
           {{{"penalty", "scad"}, {"tuning", "cross_validation"}, {"path_length", "8"}}, 3}}) {
    INFO(more.at("penalty"));
    double false_terms = 0;
    for (uint64_t seed = 1; seed <= 10; ++seed) {
      const auto [has_all, others] =
          selection_of(fit(table_of(with_noise(600, 8, seed)), both_parts(".") + more));
      CHECK(has_all);
      false_terms += others / 10;
    }
    CHECK_LE(false_terms, most_false);
  }
}

TEST_CASE("among more columns than rows, the chosen model needs only its own") {
  const Columns data = with_noise(400, 1'200, 3);
  for (const std::string penalty : {"lasso", "scad", "adaptive_lasso"}) {
    INFO(penalty);
    const Model model = Model::load_from_text(
        fit(table_of(data), both_parts(".") + Settings{{"penalty", penalty}, {"path_length", "8"}})
            .save_to_text());
    CHECK_EQ(selection_of(model), std::pair(true, 0.0));
    const Table cure = predict(model, table_of({{"arm", {1}}, {"age", {0}}}));
    CHECK_CLOSE(cure.numbers("estimate")[0], logistic(0.6), 0.15);
    CHECK_EQ(cure.text("status", 0), "ok");
    CHECK(std::isnan(cure.numbers("lower")[0]));
    CHECK(std::ranges::all_of(errors(model), [](double error) { return std::isnan(error); }));
  }
}

TEST_CASE("the path holds the chosen fit, and the terms that must stay") {
  const Model model = fit(table_of(with_noise(300, 3, 4)),
                          both_parts(".") + Settings{{"penalty", "lasso"},
                                                     {"unpenalised", "latency:arm, noise1"},
                                                     {"bootstrap", "20"}});
  for (const char* name : {"latency:arm", "latency:noise1", "incidence:noise1"})
    CHECK_EQ(coefficient(model, name, "selected_share"), 1);
  CHECK_LT(coefficient(model, "latency:noise2", "selected_share"), 0.7);
  CHECK(std::isnan(coefficient(model, "latency:age", "p")));
  const Table path = model.table("path");
  const Numbers bic = path.numbers("bic");
  CHECK_EQ(bic.size(), 225);
  CHECK_EQ(path.numbers("selected")[0], 0);
  CHECK_EQ(
      path.numbers("chosen")[static_cast<std::size_t>(std::ranges::min_element(bic) - bic.begin())],
      1);
  CHECK_CLOSE(std::ranges::min(bic), statistic(model, "bic"), 1e-4);
  CHECK_REFUSED(fit(awkward("00"), {{"penalty", "lasso"}}), "nothing to select");
  CHECK_REFUSED(fit(awkward("00"),
                    both_parts("arm") + Settings{{"penalty", "lasso"}, {"unpenalised", "sex"}}),
                "unpenalised", "sex");
  CHECK_REFUSED(plateau::likelihood_ratio(
                    fit(awkward("00")),
                    fit(awkward("00"), both_parts("arm") + Settings{{"penalty", "firth"}})),
                "maximum likelihood");
}

TEST_CASE("when cure is seen, Firth's penalty adds a half to each cell") {
  // Arm 1 has 6 events and nobody cured; arm 0 has 3 events and 5 cured.
  Columns data{{"arm", {1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0}},
               {"time", {1, 2, 4, 5, 7, 9, 3, 6, 8, 99, 99, 99, 99, 99}}};
  for (const double time : data["time"]) data["event"].push_back(time < 99 ? 1 : 0);
  for (const std::string latency : {"cox", "weibull"}) {
    const Model model = fit(
        table_of(data), {{"incidence", "arm"}, {"penalty", "firth"}, {"latency_model", latency}});
    CHECK_CLOSE(coefficient(model, "incidence:arm"), std::log(6.5 / 0.5 * 5.5 / 3.5), 1e-7);
    CHECK_CLOSE(coefficient(model, "incidence:arm", "se"),
                std::sqrt(1 / 6.5 + 1 / 0.5 + 1 / 5.5 + 1 / 3.5), 1e-6);
  }
}

TEST_CASE(
    "without cure, Firth's penalty maximises Cox's partial likelihood times the root of its "
    "information") {
  const Columns data{{"time", {1, 2, 3, 4, 5, 6, 7, 8}},
                     {"event", {1, 1, 0, 1, 1, 0, 1, 1}},
                     {"x", {3, 2.5, 1, 2, 1.2, 0, 1, 0.3}},
                     {"z", {0, 1, 1, 0, 0, 1, 1, 0}}};
  const auto objective = [&](double by_x, double by_z) {
    double sum = 0;
    std::array<double, 3> information{};
    for (std::size_t k = 0; k < 8; ++k) {
      if (data.at("event")[k] == 0) continue;
      std::array<double, 6> m{};
      for (std::size_t i = k; i < 8; ++i) {
        const double x = data.at("x")[i];
        const double z = data.at("z")[i];
        const double r = std::exp(by_x * x + by_z * z);
        m = {m[0] + r,         m[1] + r * x,     m[2] + r * z,
             m[3] + r * x * x, m[4] + r * x * z, m[5] + r * z * z};
      }
      sum += by_x * data.at("x")[k] + by_z * data.at("z")[k] - std::log(m[0]);
      information = {information[0] + (m[3] - m[1] * m[1] / m[0]) / m[0],
                     information[1] + (m[4] - m[1] * m[2] / m[0]) / m[0],
                     information[2] + (m[5] - m[2] * m[2] / m[0]) / m[0]};
    }
    return sum + std::log(information[0] * information[2] - information[1] * information[1]) / 2;
  };
  const Settings settings{{"structure", "none"}, {"latency", "x + z"}};
  CHECK(warns(fit(table_of(data), settings), "not_identified"));
  const Model model = fit(table_of(data), settings + Settings{{"penalty", "firth"}});
  CHECK_EQ(warning_codes(model), "");
  const Numbers b = estimates(model);
  CHECK_CLOSE({objective(b[0] + 1e-5, b[1]) - objective(b[0] - 1e-5, b[1]),
               objective(b[0], b[1] + 1e-5) - objective(b[0], b[1] - 1e-5)},
              {0, 0}, 1e-10);
}

TEST_CASE(
    "Firth's penalty gives the separated files finite estimates, and invents no latency effect") {
  for (const std::string latency : {"cox", "weibull"}) {
    for (const std::string number : {"19", "20"}) {
      const Model model =
          fit(awkward(number),
              both_parts(".") + Settings{{"penalty", "firth"}, {"latency_model", latency}});
      CHECK(std::ranges::all_of(errors(model), [](double error) { return error < 2; }));
      CHECK_EQ(warning_codes(model), number == "19" ? "no_events_in_term" : "");
    }
  }
}

TEST_CASE("a bootstrap does not narrow Firth's interval for a group with no events") {
  Columns data = Truth{}.simulate(300, 2);
  data["rare"] = Numbers(300, 0);
  for (std::size_t row = 0, found = 0; found < 3; ++row) {
    if (data["event"][row] == 0 && data["time"][row] > 6) {
      data["rare"][row] = 1;
      ++found;
    }
  }
  const Settings settings{{"incidence", "rare"}, {"penalty", "firth"}};
  const Model resampled = fit(table_of(data), settings + Settings{{"bootstrap", "200"}});
  CHECK_CLOSE(coefficient(resampled, "incidence:rare", "upper"),
              coefficient(fit(table_of(data), settings), "incidence:rare", "upper"), 1e-9);
  CHECK_GT(coefficient(resampled, "incidence:rare", "p"), 0.05);
}

TEST_CASE("validation scores refits that select other columns than the model did") {
  Columns data = Truth{}.simulate(300, 3);
  Draws draws(3);
  for (int k = 0; k < 8; ++k) {
    Numbers& noise = data["noise" + std::to_string(k)] = Numbers(300);
    std::ranges::generate(noise, [&] { return draws.normal(); });
  }
  const Table table = table_of(data);
  for (const char* latency : {"cox", "lognormal"}) {
    const Model model = fit(table, both_parts(".") + Settings{{"penalty", "lasso"},
                                                              {"path_length", "5"},
                                                              {"latency_model", latency}});
    REQUIRE_LT(statistic(model, "selected"), 10);
    for (const char* scheme : {"folds", "bootstrap"}) {
      const Table metrics =
          model.analyse("metrics", table, options_of({{scheme, "5"}, {"times", "1"}}));
      CHECK_CLOSE(metrics.numbers("dropped"), Numbers(9, 0), 0);
      CHECK_CLOSE(metrics.numbers("failed")[0], 0, 0);
      CHECK_CLOSE(metrics.numbers("estimate")[0], metrics.numbers("apparent")[0], 0.03);
    }
  }
}
