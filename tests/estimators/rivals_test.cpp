#include "helpers/fits.hpp"

using namespace testing;

namespace {

Model fit_two_peaks(const std::string& latency, const std::string& formula,
                    const std::string& start = "") {
  return fit(Table::read_csv(source_path("tests/data/two_peaks/" + latency + ".csv")),
             both_parts(formula) + Settings{{"latency_model", latency}, {"start", start}});
}

}  // namespace

TEST_CASE("a small sample's fit is the higher of two peaks") {
  for (const auto& [latency, formula, gap] : {std::tuple("weibull_ph", "arm + x", 0.7686660),
                                              std::tuple("proportional_odds", "x", 0.2849940)}) {
    const Model found = fit_two_peaks(latency, formula);
    const Model nearest = fit_two_peaks(latency, formula, "incidence:x = 0");
    CHECK_CLOSE(statistic(found, "loglik") - statistic(nearest, "loglik"), gap, 1e-6);
    CHECK_FALSE(warns(found, "not_identified"));
    CHECK_GT(statistic(found, "iterations"), 0);
  }
}

TEST_CASE("a peak below the likelihood at infinity is kept, and the fit says so") {
  for (const auto& [latency, formula, start, gap] :
       {std::tuple("weibull", "x", "incidence:(Intercept) = 5, incidence:x = -5", "1.8"),
        std::tuple("cox", "arm + x", "incidence:(Intercept) = 5, incidence:arm = -7", "0.36")}) {
    const Model peak = fit_two_peaks(latency, formula);
    CHECK(warns(peak, "higher_at_infinity", gap));
    CHECK_LT(coefficient(peak, "incidence:x", "se"), 1);
    const Model beyond = fit_two_peaks(latency, formula, start);
    CHECK(warns(beyond, "not_identified"));
    CHECK_CLOSE(statistic(beyond, "loglik") - statistic(peak, "loglik"), std::stod(gap), 0.05);
  }
}
