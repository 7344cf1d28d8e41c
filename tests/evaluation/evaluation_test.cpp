#include <algorithm>
#include <cmath>
#include <numeric>

#include "helpers/specimens.hpp"

using namespace testing;

namespace {

const Settings kWeibull = both_parts("arm + age") + Settings{{"latency_model", "weibull"}};

double mean_of(const Numbers& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

TEST_CASE("compare ranks models fitted to the same rows, and survives one that fails") {
  // Age has gaps and only the incidence reads it, so the models without cure must drop those rows
  // too.
  const Table ranking =
      plateau::compare(awkward("04"), {{"incidence", "age"},
                                       {"latency", "arm"},
                                       {"latency_models", "weibull, latent_spline"},
                                       {"df", "2"}});
  CHECK_CLOSE(ranking.numbers("n"), {231, 231, 231, NAN}, 0);
  CHECK_CLOSE(ranking.numbers("aic_rank"), {1, 2, 3, NAN}, 0);
  CHECK_EQ(ranking.texts("optimum")[3], "failed");
  CHECK_NE(ranking.texts("remarks")[3].find("latent_spline"), std::string::npos);

  const Table standard = plateau::compare(awkward("00"), options_of(both_parts("arm + age")));
  CHECK_EQ(standard.row_count(), 14);
  const Model best = fit(
      awkward("00"), kWeibull + Settings{{"latency_model", standard.texts("latency_model")[0]}});
  CHECK_EQ(standard.numbers("bic")[0], statistic(best, "bic"));
  CHECK_EQ(standard.numbers("cure_lower")[0], best.table("cure_fraction").numbers("lower")[0]);
  CHECK_REFUSED(plateau::compare(awkward("00"), {{"latency_models", "weibul"}}),
                "Did you mean weibull?");
  CHECK_REFUSED(plateau::compare(awkward("00"), {{"time_varying", "arm"}}), "none of the models");
  CHECK_REFUSED(plateau::compare(awkward("12")), "row 37");
}

TEST_CASE("a likelihood-ratio test is run only on nested fits") {
  const auto test = [](const Settings& smaller, const Settings& larger) {
    return plateau::likelihood_ratio(fit(awkward("00"), kWeibull + smaller),
                                     fit(awkward("00"), kWeibull + larger));
  };
  const Table two_terms = test(both_parts("arm"), {});
  CHECK_CLOSE(two_terms.numbers("statistic")[0], 2 * (338.0410 - 326.4498), 1e-3);
  CHECK_CLOSE(two_terms.numbers("p")[0], std::exp(-two_terms.numbers("statistic")[0] / 2), 0,
              1e-12);
  CHECK_EQ(test({}, {{"latency_model", "gengamma"}}).numbers("df")[0], 1);
  CHECK_REFUSED(test({{"latency_model", "exponential"}}, {{"latency_model", "lognormal"}}),
                "special case");
  CHECK_REFUSED(test({{"structure", "none"}, {"incidence", "1"}}, {}), "incidence 1");
  CHECK_REFUSED(test({{"incidence", "1"}, {"latency", "age"}}, {{"latency", "arm"}}),
                "only the smaller has age");
  CHECK_REFUSED(test({{"latency", "age"}}, {{"latency", "log(age) + arm"}}),
                "only the smaller has age");
  CHECK_REFUSED(
      test({{"latency", "1"}, {"ancillary", "shape = arm"}}, {{"latency_model", "gengamma"}}),
      "arm in log_shape");
  CHECK_REFUSED(
      test({{"latency_model", "exponential"}, {"latency", "arm"}}, {{"fixed", "shape = 1.5"}}),
      "only the larger fixes");
  CHECK_EQ(test({}, {{"latency", "arm + ns(age, 3)"}}).numbers("df")[0], 2);
  CHECK_REFUSED(plateau::likelihood_ratio(fit(awkward("04"), both_parts("arm")),
                                          fit(awkward("04"), both_parts("arm + age"))),
                "different rows");
}

TEST_CASE("when nobody is cured, the test for cure rejects at about its level") {
  const Model truth = specimens()[1].model("none");
  int rejected = 0;
  for (int seed = 1; seed <= 600; ++seed) {
    const Table data = truth.simulate(
        Table(),
        {{"rows", "400"}, {"follow_up", "3"}, {"accrual", "2"}, {"seed", std::to_string(seed)}});
    const Table test =
        plateau::likelihood_ratio(fit(data, {{"latency_model", "weibull"}, {"structure", "none"}}),
                                  fit(data, {{"latency_model", "weibull"}}));
    rejected += test.numbers("p")[0] < 0.05 ? 1 : 0;
  }
  CHECK_CLOSE(rejected / 600.0, 0.05, 0.025);
}

TEST_CASE("draws have the fit's mean and covariance, and depend only on the seed") {
  const Model model = fit(awkward("00"), kWeibull + Settings{{"fixed", "latency:arm = 0.3"}});
  const Table draws = model.draw({{"draws", "40000"}});
  Numbers products = draws.numbers("incidence:age");
  const Numbers intercepts = draws.numbers("incidence:(Intercept)");
  for (std::size_t k = 0; k < products.size(); ++k)
    products[k] = (products[k] - estimates(model)[2]) * (intercepts[k] - estimates(model)[0]);
  CHECK_CLOSE(mean_of(intercepts), estimates(model)[0], 0.02);
  CHECK_CLOSE(mean_of(products), model.table("covariance").numbers("incidence:age")[0], 0, 0.03);
  CHECK_CLOSE(draws.numbers("latency:arm"), Numbers(40'000, 0.3), 0);
  CHECK_EQ(model.draw({{"draws", "2"}}).numbers("incidence:(Intercept)")[1], intercepts[1]);
  CHECK_NE(model.draw({{"seed", "2"}}).numbers("incidence:(Intercept)")[1], intercepts[1]);
  CHECK_REFUSED(fit(awkward("23"), kWeibull).draw(), "no finite estimate");
}

TEST_CASE("simulated outcomes follow the model, Cox's too, at any thread count") {
  const Table patient = table_of({{"arm", {1}}, {"age", {65}}});
  for (const Model& model :
       {fit(awkward("00"), kWeibull), fit(awkward("00"), both_parts("arm + age"))}) {
    const Table data = model.simulate(patient, {{"rows", "40000"}, {"threads", "3"}});
    CHECK(data.format("csv") ==
          model.simulate(patient, {{"rows", "40000"}, {"threads", "1"}}).format("csv"));
    CHECK_CLOSE(mean_of(data.numbers("cured")), predict(model, patient).numbers("estimate")[0],
                0.008);
    const auto later =
        std::ranges::count_if(data.numbers("time"), [](double time) { return time > 2; });
    CHECK_CLOSE(static_cast<double>(later) / 40'000,
                predict(model, patient, {{"times", "2"}}).numbers("estimate")[0], 0.008);
    CHECK_REFUSED(model.simulate(table_of({{"arm", {1, NAN}}, {"age", {65, 65}}})), "Row 2",
                  "arm is missing");
  }
  CHECK_REFUSED(Model::specify(patient, options_of(kWeibull + Settings{{"fixed", "shape = 1"}})),
                "must also give", "latency:age");
}
