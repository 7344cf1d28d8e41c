#include <cmath>

#include "helpers/trials.hpp"

using namespace testing;

namespace {

/// S = (1 - p)^F with a logistic p, and promotion times whose hazard is e^(slope arm) 2t.
Onset promotion_onset(double slope) {
  return [slope](double arm, double age, Draws& draws) {
    const double share = draws.exponential() / -std::log(logistic(-0.5 + 0.8 * arm - 0.5 * age));
    return share < 1 ? std::sqrt(-std::log1p(-share) * std::exp(-slope * arm)) : HUGE_VAL;
  };
}

double promotion_survival(double slope, double time) {
  return std::pow(logistic(0.05), -std::expm1(-time * time * std::exp(slope)));
}

const Columns kOlderTreated{{"arm", {1}}, {"age", {0.5}}};

}  // namespace

TEST_CASE("with the cloglog link, the promotion-time model is Cox's") {
  for (const Table& data : {awkward("13"), table_of(Truth{}.simulate(20'000, 3))}) {
    const Model cox = fit(data, {{"structure", "none"}, {"latency", "arm + age"}});
    const Model model =
        fit(data, {{"structure", "nonmixture"}, {"link", "cloglog"}, {"incidence", "arm + age"}});
    CHECK_CLOSE(statistic(model, "loglik"), statistic(cox, "loglik"), 1e-7);
    for (const std::string term : {"arm", "age"}) {
      for (const char* column : {"estimate", "se"})
        CHECK_CLOSE(coefficient(model, "incidence:" + term, column),
                    coefficient(cox, "latency:" + term, column), 1e-7);
    }
    const Table patient = table_of({{"arm", {1}}, {"age", {data.numbers("age")[0]}}});
    for (const char* column : {"estimate", "lower", "upper"}) {
      CHECK_CLOSE(predict(model, patient, {{"times", "1, 2, 3"}}).numbers(column),
                  predict(cox, patient, {{"times", "1, 2, 3"}}).numbers(column), 2e-5);
    }
  }
}

TEST_CASE("promotion-time intervals cover the truth, with and without latency covariates") {
  for (const double slope : {0.0, -0.5}) {
    Numbers truths{
        0.5, -0.8, 0.5, slope, promotion_survival(slope, 0.5), promotion_survival(slope, 1.2)};
    if (slope == 0) truths.erase(truths.begin() + 3);
    Recovery recovery(truths);
    for (uint64_t seed = 1; seed <= 500; ++seed) {
      const Model model = fit(table_of(simulate_trial(500, seed, 10, promotion_onset(slope))),
                              {{"structure", "nonmixture"},
                               {"incidence", "arm + age"},
                               {"latency", slope == 0 ? "1" : "arm"}});
      recovery.add({model.table("coefficients"),
                    predict(model, table_of(kOlderTreated), {{"times", "0.5, 1.2"}})});
    }
    CHECK_CLOSE(recovery.means(), recovery.truths(), 0.04);
    CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.03);
  }
}

TEST_CASE("the odds and frailty models recover their truths") {
  // Each turns a draw of Su into the baseline L = t, given e^b and e^c.
  using Inverse = double (*)(double, double, double);
  const std::map<std::string, Inverse> inverses{
      {"proportional_odds", [](double u, double b, double /*c*/) { return b * (1 / u - 1); }},
      {"gamma_frailty", [](double u, double b, double c) { return b * (std::pow(u, -1 / c) - 1); }},
      {"ph_po", [](double u, double b, double c) { return std::log1p(b * (1 / u - 1)) / c; }}};
  for (const auto& [form, inverse] : inverses) {
    INFO(form);
    const bool has_second = form != "proportional_odds";
    const double ratio = has_second ? std::exp(0.25) : 1;
    // The chance of outlasting the time at which this patient's Su is 0.6.
    const std::string time = std::to_string(inverse(0.6, std::exp(0.7), ratio));
    Recovery recovery(has_second ? Numbers{0.6, 0.7, 0.5} : Numbers{0.6, 0.7});
    for (uint64_t seed = 1; seed <= 400; ++seed) {
      const Columns data =
          simulate_trial(500, seed, 8, [&, onset = inverse](double arm, double age, Draws& draws) {
            return onset(draws.uniform(), std::exp(0.7 * arm),
                         std::exp(has_second ? 0.5 * age : 0));
          });
      const Model model = fit(table_of(data), {{"structure", "none"},
                                               {"latency_model", form},
                                               {"latency", "arm"},
                                               {"ancillary", has_second ? "hazard = age" : ""}});
      recovery.add({predict(model, table_of(kOlderTreated), {{"times", time}}),
                    model.table("coefficients")});
    }
    CHECK_CLOSE(recovery.means(), recovery.truths(), 0.03);
    CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.035);
  }
}

TEST_CASE("a frailty model with no second predictor is proportional odds") {
  const Settings settings = both_parts("arm + age");
  const Model odds =
      fit(awkward("00"), settings + Settings{{"latency_model", "proportional_odds"}});
  const Model frailty = fit(awkward("00"), settings + Settings{{"latency_model", "gamma_frailty"},
                                                               {"ancillary", "hazard = 1"}});
  CHECK_CLOSE(estimates(frailty), estimates(odds), 1e-7);
  CHECK_CLOSE(errors(frailty), errors(odds), 1e-7);
}

TEST_CASE("what a transformation model cannot honour is refused by name") {
  const Table data = awkward("27");
  CHECK_REFUSED(fit(data, {{"latency_model", "proportional_odds"}, {"entry", "entry"}}),
                "Option entry", "proportional_odds");
  CHECK_REFUSED(fit(data, {{"structure", "nonmixture"}, {"ties", "efron"}}), "Option ties",
                "promotion-time");
  CHECK_REFUSED(fit(data, {{"structure", "nonmixture"}, {"tail", "weibull"}}), "Option tail");
  CHECK_REFUSED(fit(data, {{"structure", "nonmixture"}, {"tail", "zero"}, {"latency", "arm"}}),
                "Option tail", "latency covariates");
  CHECK_REFUSED(
      fit(table_of({{"time", {1, 1, 2}}, {"event", {1, 1, 0}}}), {{"structure", "nonmixture"}}),
      "two distinct event times");
}
