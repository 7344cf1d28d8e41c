// The files of tests/data/awkward under the Weibull mixture. Expected values come from separately
// written fits.
#include <cmath>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

constexpr double kTolerance = 0.001;

Model fit_weibull(const std::string& number, const std::string& formula = "arm + age",
                  const Settings& more = {}) {
  return fit(awkward(number),
             both_parts(formula) + Settings{{"latency_model", "weibull_ph"}} + more);
}

double loglik(const Model& model) { return statistic(model, "loglik"); }
double shape(const Model& model) { return coefficient(model, "baseline:log_shape", "ratio"); }

}  // namespace

TEST_CASE("each file reaches its known maximum from default starts") {
  const Model plain = fit_weibull("00");
  CHECK_CLOSE(
      {loglik(plain), estimates(plain)[0], estimates(plain)[1], estimates(plain)[4], shape(plain)},
      {-326.4498, -1.6803, -1.1857, -0.4801, 1.3711}, kTolerance);
  CHECK_EQ(warning_codes(plain), "");
  CHECK_CLOSE(
      {loglik(fit_weibull("01", "arm + stage")), loglik(fit_weibull("02", "arm")),
       loglik(fit_weibull("03", "1")), loglik(fit_weibull("04")), loglik(fit_weibull("05")),
       loglik(fit_weibull("13")), loglik(fit_weibull("14")), loglik(fit_weibull("22"))},
      {-312.8937, -338.0410, -348.0914, -310.7590, -320.3601, -334.0967, -1040.4202, -333.2587},
      kTolerance);
  CHECK_CLOSE({loglik(fit_weibull("15", "arm + count")), loglik(fit_weibull("16", "arm + year")),
               loglik(fit_weibull("17", "arm + age + site")),
               loglik(fit_weibull("18", "arm + age + control")), loglik(fit_weibull("26"))},
              Numbers(5, loglik(plain)), 1e-8);
  CHECK(warns(fit_weibull("13"), "heavy_ties", "time_upper"));
  const Numbers new_patients =
      predict(fit_weibull("01", "arm + stage"), awkward("25"), {{"times", "5"}})
          .numbers("estimate");
  CHECK_CLOSE(new_patients, {0.7741, 0.3388, NAN, NAN, NAN, NAN}, kTolerance);
}

TEST_CASE("events at time zero are refused by row") {
  CHECK_REFUSED(fit_weibull("11"), "rows 5, 6, 8");
}

TEST_CASE("maxima at infinity and missing plateaus are reported") {
  CHECK(warns(fit_weibull("19", "arm + age + low_risk"), "not_identified", "low_risk (latency)"));
  const Model all_events = fit_weibull("20", "arm + age + high_risk");
  CHECK(warns(all_events, "not_identified", "for high_risk (incidence):"));
  CHECK_CLOSE(loglik(all_events), -316.719, kTolerance);

  const Model no_plateau = fit_weibull("21");
  const Model no_cure = fit_weibull("21", "arm + age", {{"structure", "none"}, {"incidence", "1"}});
  CHECK(warns(no_plateau, "no_plateau"));
  CHECK_GE(loglik(no_plateau), -198.6804 - kTolerance);
  CHECK_CLOSE(loglik(no_cure), -199.1696, kTolerance);
  CHECK_LT(statistic(no_cure, "aic"), statistic(no_plateau, "aic"));

  const Model uncensored = fit_weibull("23");
  CHECK(warns(uncensored, "no_cure"));
  CHECK_CLOSE({loglik(uncensored), coefficient(uncensored, "latency:arm")}, {-183.2608, -0.4211},
              kTolerance);
}

TEST_CASE("delayed entry conditions on the whole population") {
  const Model model = fit_weibull("27", "arm + age", {{"entry", "entry"}});
  CHECK_CLOSE({loglik(model), estimates(model)[0], estimates(model)[1], shape(model)},
              {-357.1171, -0.0948, -0.8529, 1.4604}, kTolerance);
}

TEST_CASE("a background rate is converted by its declared unit, and doubted without one") {
  const Settings rate{{"expected_hazard", "pop_rate_per_year"}};
  const Model model =
      fit_weibull("28", "arm", rate + Settings{{"rate_unit", "per_year"}, {"time_unit", "months"}});
  CHECK_CLOSE({loglik(model), estimates(model)[0], estimates(model)[1], estimates(model)[3]},
              {-940.1062, -0.2096, -0.6939, -0.5111}, kTolerance);
  CHECK_FALSE(warns(model, "implausible_expected"));
  CHECK(warns(fit_weibull("28", "arm", rate), "implausible_expected", "high"));
  CHECK_REFUSED(fit_weibull("28", "arm", rate + Settings{{"rate_unit", "per_year"}}), "time_unit");
}
