// The files of tests/data/awkward. Expected values come from separately written fits.
#include <cmath>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

constexpr double kAllowed = 0.001;

Model fit_file(const std::string& number, const std::string& formula = "arm + age",
               const Settings& more = {}) {
  return fit(awkward(number), both_parts(formula) + more);
}

Numbers first(Numbers values, std::size_t count) {
  values.resize(count);
  return values;
}

void check_same_as_plain(const Model& model) {
  CHECK_CLOSE(estimates(model), estimates(fit_file("00")), 1e-8);
  CHECK_CLOSE(errors(model), errors(fit_file("00")), 1e-7);
}

bool has_no_interval(const Model& model, const std::string& name) {
  return std::isnan(coefficient(model, name, "se")) &&
         std::isnan(coefficient(model, name, "lower")) && std::isnan(coefficient(model, name, "p"));
}

}  // namespace

TEST_CASE("ordinary files give the known estimates, and no warning") {
  const Model plain = fit_file("00");
  CHECK_CLOSE(estimates(plain), {-1.7470, -1.2016, 0.0419, -0.4351, 0.0379}, kAllowed);
  CHECK_EQ(warning_codes(plain), "");
  CHECK_CLOSE(first(estimates(fit_file("01", "arm + stage")), 5),
              {-0.3816, -0.8881, 0.0786, 0.6041, 1.0507}, kAllowed);
  CHECK_CLOSE(estimates(fit_file("02", "arm")), {0.7232, -1.1470, -0.2619}, kAllowed);
  CHECK_CLOSE(fit_file("03", "1").table("cure_fraction").numbers("estimate")[0], 0.464, kAllowed);
  CHECK_CLOSE(first(estimates(fit_file("11")), 3), {-1.6388, -1.2021, 0.0402}, kAllowed);
}

TEST_CASE("gaps drop a row only where the model reads them") {
  const Model model = fit_file("04");
  CHECK_CLOSE({statistic(model, "n"), statistic(model, "dropped")}, {231, 9}, 0);
  CHECK_CLOSE(first(estimates(model), 3), {-1.8495, -1.2405, 0.0436}, kAllowed);
  CHECK(warns(model, "rows_dropped", "9 of 240"));
  CHECK_EQ(statistic(fit_file("05"), "n"), 234);
  CHECK_EQ(statistic(fit_file("05", "arm"), "n"), 240);
}

TEST_CASE("an event coding is declared, never guessed") {
  CHECK_REFUSED(fit_file("06"), "\"1\" (119 rows)", "\"2\" (121 rows)", "event_values");
  CHECK_REFUSED(fit_file("08"), "Alive", "Dead");
  CHECK_REFUSED(fit_file("09"), "107", "121", "12 rows");
  CHECK_REFUSED(fit_file("08", "1", {{"event_values", "Died"}}), "none of the values");
  CHECK_REFUSED(fit_file("09", "1", {{"event_values", "1"}, {"censor_values", "0"}}), "row 1",
                "neither");
  check_same_as_plain(fit_file("06", "arm + age", {{"event_values", "2"}}));
  check_same_as_plain(fit_file("07"));
  check_same_as_plain(fit_file("08", "arm + age", {{"event_values", "dead"}}));
  check_same_as_plain(fit_file("09", "arm + age", {{"censor_values", "0, 2"}}));
  CHECK(warns(fit_file("09", "1", {{"event_values", "1"}}), "mixed_event_codes"));

  const Settings adtte{{"time", "AVAL"}, {"event", "CNSR"}, {"reference", "TRT01P=Placebo"}};
  check_same_as_plain(fit_file("10", "TRT01P + AGE", adtte + Settings{{"event_values", "0"}}));
  CHECK(warns(fit_file("10", "TRT01P + AGE", adtte), "censoring_flag"));
}

TEST_CASE("units, origins and file dialects change nothing") {
  check_same_as_plain(fit_file("14"));
  check_same_as_plain(fit_file("26"));
  const double slope = coefficient(fit_file("00"), "latency:age");
  CHECK_CLOSE(coefficient(fit_file("15", "arm + count"), "latency:count"), slope / 1e6, 0, 1e-8);
  const Model by_year = fit_file("16", "arm + year");
  CHECK_CLOSE(coefficient(by_year, "latency:year"), slope, 1e-10);
  for (const char* column : {"estimate", "lower"}) {
    CHECK_CLOSE(predict(by_year, awkward("16"), {{"times", "2"}}).numbers(column),
                predict(fit_file("00"), awkward("00"), {{"times", "2"}}).numbers(column), 1e-8);
  }
}

TEST_CASE("coarse times are fitted and noted") {
  const Model model = fit_file("13");
  CHECK_CLOSE(estimates(model), {-1.7107, -1.1838, 0.0414, -0.3611, 0.0261}, kAllowed);
  CHECK(warns(model, "heavy_ties", "Breslow"));
}

TEST_CASE("constant and collinear columns are named and dropped") {
  const Model constant = fit_file("17", "arm + age + site");
  check_same_as_plain(constant);
  CHECK(warns(constant, "constant_term", "site"));
  const Model collinear = fit_file("18", "arm + age + control");
  check_same_as_plain(collinear);
  CHECK(warns(collinear, "collinear_term",
              "control was dropped from latency: it is determined by arm."));
}

TEST_CASE("a maximum at infinity names its terms and leaves the others their intervals") {
  for (const char* link : {"logit", "probit", "cloglog", "loglog"}) {
    INFO(link);
    const Model none = fit_file("19", "arm + age + low_risk", {{"link", link}});
    CHECK(warns(none, "not_identified", "for low_risk (incidence), low_risk (latency):"));
    CHECK(has_no_interval(none, "incidence:low_risk"));
    CHECK(has_no_interval(none, "latency:low_risk"));
    CHECK_GT(coefficient(none, "incidence:arm", "se"), 0);

    const Model all = fit_file("20", "arm + age + high_risk", {{"link", link}});
    CHECK(warns(all, "not_identified", "for high_risk (incidence):"));
    CHECK(has_no_interval(all, "incidence:high_risk"));
    CHECK_GT(coefficient(all, "latency:high_risk", "se"), 0);
  }
  const Table patients = table_of({{"arm", {0, 0}}, {"age", {60, 60}}, {"low_risk", {0, 1}}});
  CHECK_EQ(predict(fit_file("19", "arm + age + low_risk"), patients).texts("status"),
           Texts{"ok", "not_identified"});
}

TEST_CASE("a missing plateau is reported") {
  const Model diverged = fit_file("21");
  CHECK(warns(diverged, "no_plateau"));
  CHECK(warns(diverged, "not_identified", "diverges"));

  const Model late_event = fit_file("22");
  CHECK(warns(late_event, "no_plateau", "tail"));
  CHECK_EQ(statistic(late_event, "converged"), 1);
  CHECK_CLOSE(first(estimates(late_event), 3), {1.0543, -0.4405, 0.0043}, kAllowed);
}

TEST_CASE("without censoring, cure is at 0 and the latency is the Cox fit") {
  const Model model = fit_file("23");
  const Model cox = fit(awkward("23"), {{"latency", "arm + age"}, {"structure", "none"}});
  CHECK(warns(model, "no_cure"));
  CHECK_LT(model.table("cure_fraction").numbers("estimate")[0], 1e-9);
  CHECK(std::isnan(model.table("cure_fraction").numbers("lower")[0]));
  CHECK_CLOSE(statistic(model, "loglik"), statistic(cox, "loglik"), 1e-7);
  CHECK_CLOSE(coefficient(model, "latency:arm", "se"), coefficient(cox, "latency:arm", "se"), 1e-7);
}

TEST_CASE("unusable data are refused with the reason") {
  CHECK_REFUSED(fit_file("12"), "\"time\", row 37", "negative");
  CHECK_REFUSED(fit_file("24"), "no events");
}

TEST_CASE("with delayed entry, the Cox mixture agrees with the Weibull that made the data") {
  const Model cox = fit_file("27", "arm + age", {{"entry", "entry"}});
  const Model weibull =
      fit_file("27", "arm + age", {{"entry", "entry"}, {"latency_model", "weibull_ph"}});
  for (const char* name : {"incidence:arm", "incidence:age", "latency:arm", "latency:age"}) {
    CHECK_CLOSE(coefficient(cox, name), coefficient(weibull, name),
                0.3 * coefficient(weibull, name, "se"));
  }
}

TEST_CASE("each new patient gets a result or a reason") {
  const Table result = predict(fit_file("01", "arm + stage"), awkward("25"), {{"times", "5"}});
  CHECK_EQ(result.texts("status"),
           Texts{"ok", "ok", "unknown_level", "unknown_level", "missing_value", "missing_value"});
  CHECK_EQ(result.texts("detail"),
           Texts{"", "", "stage has unknown level V", "stage has unknown level ii",
                 "stage is missing", "arm is missing"});
}
