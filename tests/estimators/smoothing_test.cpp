// Kernel models, the covariate test and presmoothing.
#include <cmath>

#include "helpers/trials.hpp"

using namespace testing;

namespace {

const Settings kKernel{{"incidence_model", "kernel"}, {"incidence", "age"}};

/// Cure is likeliest in the middle of the ages, which no logistic model can show.
double bent_cure(double age) { return 0.2 + 0.5 * std::exp(-age * age / 2); }

double bent_onset(double /*arm*/, double age, Draws& draws) {
  return draws.uniform() < bent_cure(age) ? HUGE_VAL : 2 * draws.uniform();
}

}  // namespace

TEST_CASE(
    "with a boundless bandwidth, Beran's curve is Kaplan and Meier's, with Greenwood's interval") {
  const Table data = awkward("13");
  const Table found = predict(fit(data, kKernel + Settings{{"bandwidth", "1e12"}}),
                              table_of({{"age", {60}}}), {{"times", "1, 3, 6"}});
  const Table expected = plateau::analyse("kaplan_meier", data, options_of({{"times", "1, 3, 6"}}));
  CHECK_CLOSE(found.numbers("estimate"), expected.numbers("estimate"), 1e-12);
  CHECK_CLOSE(found.numbers("lower"), expected.numbers("lower"), 1e-6);
}

TEST_CASE("every rule for the bandwidth recovers a bent cure curve, on exact and on binned rows") {
  const Numbers ages{-1.2, -0.6, 0, 0.6, 1.2};
  Numbers truths;
  for (const double age : ages) truths.push_back(bent_cure(age));
  for (const auto& [rule, rows, error] : std::vector<std::tuple<std::string, std::size_t, double>>{
           {"cure", 3'000, 0.07},
           {"latency", 3'000, 0.2},
           {"pooled_cross_validation", 3'000, 0.07},
           {"cure", 100'000, 0.025}}) {
    INFO(rule, " ", rows);
    const Model model = fit(table_of(simulate_trial(rows, 2, 8, bent_onset)),
                            kKernel + Settings{{"bandwidth_rule", rule}});
    CHECK_CLOSE(predict(model, table_of({{"age", ages}})).numbers("estimate"), truths, error);
    CHECK_CLOSE(predict(model, table_of({{"age", {1}}}),
                        {{"quantity", "uncured_survival"}, {"times", "0.5, 1.5"}})
                    .numbers("estimate"),
                {0.75, 0.25}, std::min(error, 0.07));
  }
}

TEST_CASE("kernel intervals cover the truth at a small bandwidth") {
  Recovery recovery({bent_cure(1), bent_cure(1) + (1 - bent_cure(1)) / 2, 0.5});
  const Table patient = table_of({{"age", {1}}});
  for (uint64_t seed = 1; seed <= 400; ++seed) {
    const Model model = fit(table_of(simulate_trial(800, seed, 8, bent_onset)),
                            kKernel + Settings{{"bandwidth", "0.3"}});
    recovery.add({predict(model, patient), predict(model, patient, {{"times", "1"}}),
                  predict(model, patient, {{"quantity", "uncured_survival"}, {"times", "1"}})});
  }
  CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.035);
}

TEST_CASE("an empty window gives no estimate, and one with no event gives no latency") {
  const Columns data{
      {"age", {1, 1.1, 1.2, 5, 5.1}}, {"time", {1, 2, 9, 9, 9}}, {"event", {1, 1, 0, 0, 0}}};
  const Model model = fit(table_of(data), kKernel + Settings{{"bandwidth", "0.5"}});
  const Table patients = table_of({{"age", {3, 5}}});
  const Table cure = predict(model, patients);
  CHECK_CLOSE(cure.numbers("estimate"), {NAN, 1}, 0);
  CHECK_CLOSE(cure.numbers("lower"), {NAN, NAN}, 0);
  CHECK_NE(cure.text("detail", 0).find("bandwidth"), std::string::npos);
  CHECK_CLOSE(predict(model, patients, {{"quantity", "uncured_survival"}, {"times", "1"}})
                  .numbers("estimate"),
              {NAN, NAN}, 0);
}

TEST_CASE("a kernel model is saved only with leave, and averages only with a bootstrap") {
  const Table data = awkward("00");
  const Settings settings = kKernel + Settings{{"bandwidth", "12"}};
  CHECK_REFUSED(fit(data, settings).save_to_text(), "allow_patient_data");
  const Settings average{{"average", "true"}};
  CHECK(std::isnan(predict(fit(data, settings), data, average).numbers("lower")[0]));
  const Model resampled = Model::load_from_text(
      fit(data, settings + Settings{{"bootstrap", "200"}, {"allow_patient_data", "true"}})
          .save_to_text());
  const Table mean = predict(resampled, data, average);
  const Table plain = fit(data).table("cure_fraction");
  for (const char* column : {"estimate", "lower", "upper"})
    CHECK_CLOSE(mean.numbers(column), plain.numbers(column), 0.025);
  CHECK_REFUSED(resampled.analyse("nomogram", data), "kernel");
  CHECK_REFUSED(fit(data, {{"incidence_model", "kernel"}, {"incidence", "arm + age"}}),
                "one numeric covariate");
}

TEST_CASE("the covariate test holds its level, and sees a bent effect") {
  Numbers rejections(2);
  for (uint64_t seed = 1; seed <= 300; ++seed) {
    const Table tests =
        plateau::analyse("covariate_test", table_of(simulate_trial(400, seed, 8, bent_onset)),
                         options_of({{"variables", "arm, age"}, {"bootstrap", "199"}}));
    for (std::size_t k = 0; k < 2; ++k)
      rejections[k] += tests.numbers("cramer_von_mises_p")[k] <= 0.05 ? 1.0 / 300 : 0;
  }
  CHECK_CLOSE(rejections[0], 0.05, 0.03);
  CHECK_GT(rejections[1], 0.5);
}

TEST_CASE("with a factor alone, presmoothing gives each level its Kaplan-Meier plateau") {
  const Table data = awkward("00");
  const Model model = fit(data, both_parts("arm") + Settings{{"method", "presmoothing"}});
  CHECK_CLOSE(predict(model, table_of({{"arm", {0, 1}}})).numbers("estimate"),
              plateau::analyse("follow_up", data, options_of({{"by", "arm"}})).numbers("plateau"),
              1e-9);
}

TEST_CASE("both presmoothing estimators recover the incidence under a wrong latency model") {
  for (const std::string method : {"presmoothing", "two_step"}) {
    for (const auto& [rows, trials] : {std::pair(400U, 100U), std::pair(20'000U, 2U)}) {
      INFO(method, " ", rows);
      Recovery recovery({0.5, -0.8, 0.5});
      for (uint64_t seed = 1; seed <= trials; ++seed) {
        recovery.add({fit(table_of(Truth{}.simulate(rows, seed)),
                          {{"incidence", "arm + age"}, {"method", method}})
                          .table("coefficients")});
      }
      CHECK_CLOSE(recovery.means(), recovery.truths(), 0.09);
    }
  }
}
