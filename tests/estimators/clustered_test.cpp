#include <algorithm>
#include <numeric>

#include "helpers/trials.hpp"
#include "numerics/normal.hpp"

using namespace testing;

namespace {

const Settings kByCentre = both_parts("arm + age") + Settings{{"cluster", "centre"}};
const Settings kFrail =
    kByCentre + Settings{{"latency_model", "weibull_ph"}, {"random_effects", "correlated"}};

/// Arms go by centre. With `marginal`, a copula ties patients together and the coefficients are the
/// population's; otherwise each centre has effects with deviations 0.8 and 0.5, correlated by 0.6.
Columns simulate_centres(std::size_t centres, std::size_t size, uint64_t seed, bool marginal) {
  Draws draws(seed);
  Columns data;
  for (std::size_t centre = 0; centre < centres; ++centre) {
    const double first = draws.normal();
    const double second = 0.6 * first + 0.8 * draws.normal();
    const auto uniform = [&](double shared) {
      return marginal ? plateau::normal_cdf(0.5 * shared + std::sqrt(0.75) * draws.normal())
                      : draws.uniform();
    };
    for (std::size_t k = 0; k < size; ++k) {
      const auto arm = static_cast<double>(centre % 2);
      const double age = draws.normal();
      const double chance = logistic(0.6 - 0.7 * arm + 0.5 * age + (marginal ? 0 : 0.8 * first));
      const bool uncured = uniform(first) < chance;
      const double onset =
          std::pow(-std::log(uniform((second - 0.6 * first) / 0.8)) *
                       std::exp(0.4 * arm - 0.3 * age - (marginal ? 0 : 0.5 * second)),
                   1 / 1.5);
      const double followed = 15 * draws.uniform();
      for (const auto& [name, value] : {std::pair("centre", static_cast<double>(centre)),
                                        {"arm", arm},
                                        {"age", age},
                                        {"chance", chance},
                                        {"time", uncured ? std::min(onset, followed) : followed},
                                        {"event", uncured && onset < followed ? 1 : 0}})
        data[name].push_back(value);
    }
  }
  return data;
}

}  // namespace

TEST_CASE("Cox's sandwich keeps the estimates, and is the jackknife over many clusters") {
  const Columns data = simulate_centres(300, 3, 1, true);
  for (const Settings& form :
       std::vector<Settings>{{}, {{"structure", "none"}, {"incidence", "1"}}}) {
    const Settings plain = both_parts("arm + age") + form;
    const Model model = fit(table_of(data), kByCentre + form);
    CHECK_CLOSE(estimates(model), estimates(fit(table_of(data), plain)), 0);
    Numbers jackknife(estimates(model).size());
    for (int centre = 0; centre < 300; ++centre) {
      Columns rest = data;
      for (const double own : data.at("centre")) rest["kept"].push_back(own == centre ? 0 : 1);
      const Numbers moved = estimates(fit(table_of(rest), plain + Settings{{"weight", "kept"}}));
      for (std::size_t j = 0; j < moved.size(); ++j)
        jackknife[j] = std::hypot(jackknife[j], moved[j] - estimates(model)[j]);
    }
    CHECK_CLOSE(errors(model), jackknife, 0, 0.04);
  }
}

TEST_CASE("marginal intervals cover the population's coefficients and curve") {
  const Table patient = table_of({{"arm", {1}}, {"age", {0}}});
  const double survival = 1 - logistic(-0.1) * -std::expm1(-std::exp(-0.4));
  for (const auto& [latency, correlation] : {std::pair("cox", "independence"),
                                             {"cox", "exchangeable"},
                                             {"weibull_ph", "exchangeable"}}) {
    INFO(std::string(latency), " ", std::string(correlation));
    Recovery recovery(latency[0] == 'c' ? Numbers{survival, 0.6, -0.7, 0.5, -0.4, 0.3}
                                        : Numbers{survival, 0.6, -0.7, 0.5, 0, -0.4, 0.3});
    for (uint64_t seed = 1; seed <= 300; ++seed) {
      const Model model =
          fit(table_of(simulate_centres(100, 6, seed, true)),
              kByCentre + Settings{{"latency_model", latency}, {"correlation", correlation}});
      recovery.add({predict(model, patient, {{"times", "1"}}), model.table("coefficients")});
    }
    CHECK_CLOSE(recovery.means(), recovery.truths(), 0.04);
    CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.04);
  }
}

TEST_CASE("random effects are recovered, and their intervals cover") {
  Recovery recovery({0.6, -0.7, 0.5, 0, -0.4, 0.3, std::log(1.5), 0.8, 0.5});
  for (uint64_t seed = 1; seed <= 100; ++seed) {
    const Model model = fit(table_of(simulate_centres(60, 12, seed, false)), kFrail);
    recovery.add({model.table("coefficients"), model.table("random_effects")});
  }
  CHECK_CLOSE(recovery.means(), recovery.truths(), 0.07);
  CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.07);
}

TEST_CASE("a conditional prediction is its centre's, and a marginal one the mean over centres") {
  const Columns data = simulate_centres(150, 60, 2, false);
  const Model model = Model::load_from_text(fit(table_of(data), kFrail).save_to_text());
  std::vector<std::size_t> rows(150);
  std::ranges::generate(rows, [row = std::size_t{0}]() mutable { return 60 * row++; });
  Columns patients = select_rows(data, rows);
  const Table own =
      predict(model, table_of(patients), {{"quantity", "uncured"}, {"conditional", "true"}});
  double hits = 0;
  for (std::size_t k = 0; k < rows.size(); ++k)
    hits += own.numbers("lower")[k] < patients["chance"][k] &&
                    patients["chance"][k] < own.numbers("upper")[k]
                ? 1
                : 0;
  CHECK_CLOSE(hits / 150, 0.95, 0.05);

  patients["arm"] = patients["age"] = Numbers(150, 1);
  for (const char* quantity : {"survival", "rmst"}) {
    const Settings question{{"quantity", quantity}, {"times", "1"}};
    const Numbers each =
        predict(model, table_of(patients), question + Settings{{"conditional", "true"}})
            .numbers("estimate");
    CHECK_CLOSE(predict(model, table_of(patients), question).numbers("estimate")[0],
                std::reduce(each.begin(), each.end()) / 150, 0.005);
  }
  patients["centre"][0] = 999;
  CHECK_EQ(predict(model, table_of(patients), {{"conditional", "true"}}).text("status", 0),
           "unknown_level");
}

TEST_CASE("a cluster's weight counts its copies") {
  Columns data = simulate_centres(40, 8, 3, false);
  std::vector<std::size_t> rows(320 + 80);
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = k % 320;
  Columns repeated = select_rows(data, rows);
  for (std::size_t k = 320; k < rows.size(); ++k) repeated["centre"][k] += 100;
  for (std::size_t k = 0; k < 320; ++k) data["w"].push_back(k < 80 ? 2 : 1);
  for (const Settings& settings : {kFrail, kByCentre + Settings{{"correlation", "exchangeable"}}}) {
    const Model weighted = fit(table_of(data), settings + Settings{{"weight", "w"}});
    CHECK_CLOSE(estimates(weighted), estimates(fit(table_of(repeated), settings)), 1e-4);
    CHECK_CLOSE(errors(weighted), errors(fit(table_of(repeated), settings)), 1e-4);
  }
  data["w"][3] = 5;
  CHECK_REFUSED(fit(table_of(data), kFrail + Settings{{"weight", "w"}}), "differ in weight");
}

TEST_CASE("a report knows the rows that a clustered model was fitted to") {
  const Table data = table_of(simulate_centres(40, 8, 5, false));
  for (const Settings& settings : {kFrail, kByCentre + Settings{{"correlation", "exchangeable"}}})
    CHECK_EQ(fit(data, settings).report(data).find("are not those"), std::string::npos);
}

TEST_CASE("awkward clusters work, or are named") {
  Columns data = Truth{}.simulate(600, 1);
  data["centre"] = Numbers(600, 7);
  CHECK_REFUSED(fit(table_of(data), kFrail), "centre", "single cluster");
  CHECK_REFUSED(fit(table_of(data), kByCentre), "centre", "single cluster");

  // Centres that are copies of one another cannot differ.
  std::vector<std::size_t> rows(600);
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = k % 60;
  data = select_rows(data, rows);
  for (std::size_t k = 0; k < rows.size(); ++k)
    data["centre"][k] = std::floor(static_cast<double>(k) / 60);
  const Model alike = fit(table_of(data), kFrail);
  CHECK(warns(alike, "at_bound", "boundary of 0"));
  CHECK_CLOSE(estimates(alike),
              estimates(fit(table_of(data),
                            both_parts("arm + age") + Settings{{"latency_model", "weibull_ph"}})),
              1e-4);

  Columns uneven = simulate_centres(6, 10'000, 4, false);
  for (std::size_t k = 0; k < 20; ++k) uneven["centre"][3'000 * k] = 100 + static_cast<double>(k);
  const Model model = fit(table_of(uneven), kFrail + Settings{{"random_effects", "independent"}});
  CHECK_EQ(statistic(model, "converged"), 1);
  CHECK_CLOSE(coefficient(model, "incidence:age"), 0.5, 0.04);
  CHECK(warns(fit(table_of(uneven), kByCentre), "few_clusters", "multiplied by 1.24"));
}
