#include <cmath>

#include "helpers/trials.hpp"

using namespace testing;

namespace {

/// log T = 0.5 arm - 0.3 age + an error that is uniform from -1 to 1.
double accelerated_onset(double arm, double age, Draws& draws) {
  const double onset = std::exp(0.5 * arm - 0.3 * age + 2 * draws.uniform() - 1);
  return draws.uniform() < logistic(0.8 - 0.8 * arm + 0.5 * age) ? onset : HUGE_VAL;
}

const Numbers kAcceleratedTruth{0.8, -0.8, 0.5, 0.5, -0.3};

}  // namespace

TEST_CASE("both accelerated failure time estimators recover their truth") {
  for (const std::string latency : {"aft_rank", "aft_kernel"}) {
    const Model model = fit(table_of(simulate_trial(8'000, 1, 25, accelerated_onset)),
                            both_parts("arm + age") + Settings{{"latency_model", latency}});
    CHECK_CLOSE(estimates(model), kAcceleratedTruth, 0.1);
    CHECK_CLOSE({estimates(model)[3], estimates(model)[4]}, {0.5, -0.3}, 0.03);
    CHECK_EQ(warning_codes(model), "needs_bootstrap");
    const Table patient = table_of({{"arm", {1}}, {"age", {0}}});
    CHECK_CLOSE(predict(model, patient, {{"quantity", "uncured_quantile"}}).numbers("estimate")[0],
                std::exp(0.5), 0.06);
    CHECK_CLOSE(predict(model, patient, {{"quantity", "uncured_rmst"}, {"times", "20"}})
                    .numbers("estimate")[0],
                std::exp(0.5) * std::sinh(1), 0.06);
  }
}

TEST_CASE("with no censoring and two groups, the rank estimate is the median difference") {
  const Columns data{{"arm", {0, 0, 0, 0, 0, 1, 1, 1}},
                     {"time", {1, 2, 3.1, 4.5, 7, 2.3, 5.9, 11}},
                     {"event", Numbers(8, 1)}};
  const Model model = fit(
      table_of(data), {{"structure", "none"}, {"latency_model", "aft_rank"}, {"latency", "arm"}});
  CHECK_CLOSE(estimates(model)[0], std::log(5.9 / 3.1), 1e-6);
}

TEST_CASE("bootstrap intervals of the rank estimator cover coefficients and predictions") {
  Numbers truths = kAcceleratedTruth;
  truths.insert(truths.end(), {0.75, 0.5 - logistic(-0.8)});
  Recovery recovery(truths);
  const Table patients = table_of({{"arm", {0, 1}}, {"age", {0, 0}}});
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    const Model model =
        fit(table_of(simulate_trial(200, seed, 25, accelerated_onset)),
            both_parts("arm + age") + Settings{{"latency_model", "aft_rank"}, {"bootstrap", "79"}});
    CHECK_FALSE(warns(model, "needs_bootstrap"));
    recovery.add({model.table("coefficients"),
                  predict(model, table_of({{"arm", {1}}, {"age", {0}}}), {{"times", "1.64872"}}),
                  predict(model, patients, {{"contrast", "difference"}})});
  }
  CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.09);
}

TEST_CASE("an accelerated failure time fit names what it cannot estimate") {
  const Settings rank{{"latency_model", "aft_rank"}};
  CHECK_REFUSED(fit(awkward("19"), rank + both_parts(".")), "low_risk", "no finite time ratio");
  CHECK(
      warns(fit(awkward("19"), rank + Settings{{"incidence", "."}}), "not_identified", "low_risk"));
  CHECK_REFUSED(fit(awkward("11"), rank), "time 0");
  CHECK_REFUSED(fit(awkward("27"), rank + Settings{{"entry", "entry"}}), "Option entry",
                "aft_rank");
}
