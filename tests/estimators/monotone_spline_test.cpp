#include <cmath>
#include <utility>

#include "helpers/trials.hpp"

using namespace testing;

namespace {

/// Su = (1 + r t^2 e^(0.5 age - 0.5 arm))^(-1/r), cut off at time 4, and seen only at visits.
Columns visited_trial(double rate, bool on_schedule, uint64_t seed) {
  Columns data = simulate_trial(600, seed, 1e9, [rate](double arm, double age, Draws& draws) {
    const double hazard = draws.exponential();
    const double onset = std::sqrt((rate == 0 ? hazard : std::expm1(rate * hazard) / rate) *
                                   std::exp(0.5 * arm - 0.5 * age));
    return draws.uniform() < logistic(0.8 - 0.8 * arm + 0.5 * age) ? std::min(onset, 4.0)
                                                                   : HUGE_VAL;
  });
  Draws draws(seed + 500);
  for (double& time : data["time"]) {
    const double onset = std::exchange(time, 0);
    const double last_visit = 2 + 10 * draws.uniform();
    const auto gap = [&] { return on_schedule ? 0.5 : 0.1 + 0.6 * draws.uniform(); };
    double visit = gap();
    for (; visit < std::min(onset, last_visit); visit += gap()) time = visit;
    data["upper"].push_back(visit < last_visit ? visit : NAN);
  }
  data.erase("event");
  return data;
}

const Settings kMonotone = both_parts("arm + age") +
                           Settings{{"latency_model", "monotone_spline"}, {"time_upper", "upper"}};

}  // namespace

TEST_CASE("the odds-rate model recovers its truth from visits, whether scheduled or not") {
  for (const double rate : {0.0, 1.0}) {
    for (const bool on_schedule : {false, true}) {
      INFO(rate, " ", on_schedule);
      Recovery recovery(
          {0.5 + 0.5 * (rate == 0 ? std::exp(-std::exp(-0.5)) : 1 / (1 + std::exp(-0.5))), 0.8,
           -0.8, 0.5, -0.5, 0.5});
      int unclear = 0;
      for (uint64_t seed = 1; seed <= 200; ++seed) {
        const Model model = fit(table_of(visited_trial(rate, on_schedule, seed)),
                                kMonotone + Settings{{"odds_rate", std::to_string(rate)}});
        unclear += warns(model, "not_identified") || warns(model, "not_converged") ? 1 : 0;
        recovery.add({predict(model, table_of({{"arm", {1}}, {"age", {0}}}), {{"times", "1"}}),
                      model.table("coefficients")});
      }
      CHECK_CLOSE(recovery.means(), recovery.truths(), 0.04);
      CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.05);
      CHECK_LE(unclear, 4);
    }
  }
}

TEST_CASE("a reversed interval names its subject, and knots must cover the events") {
  Columns data{{"id", {4, 5, 6}}, {"time", {1, 3, 2}}, {"upper", {2, 2.5, NAN}}};
  const Settings settings{
      {"latency_model", "monotone_spline"}, {"time_upper", "upper"}, {"id", "id"}};
  CHECK_REFUSED(fit(table_of(data), settings), "subject \"5\"", "row 2", "before it starts");
  data["upper"][1] = 4;
  CHECK_REFUSED(fit(table_of(data), settings + Settings{{"knots", "0, 2"}}), "Option knots",
                "Move the last knot");
}

TEST_CASE("no limit of a monotone spline's coefficient is below 0") {
  const Model model = fit(awkward("00"), {{"latency_model", "monotone_spline"}});
  const Numbers lower = model.table("coefficients").numbers("lower");
  for (std::size_t j = 1; j < lower.size(); ++j) CHECK_GE(lower[j], 0);
}
