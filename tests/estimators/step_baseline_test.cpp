#include <algorithm>
#include <cmath>
#include <numeric>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

/// Each estimate's row is its own patient's, so these use one.
Table one_patient() { return table_of({{"arm", {1}}, {"age", {0.5}}}); }

/// The largest absolute score of the logistic/Cox mixture, computed from the public results alone.
double largest_score(const Model& model, const Columns& data) {
  const Table table = table_of(data);
  const auto column = [&](const char* quantity) {
    return predict(model, table, {{"quantity", quantity}, {"intervals", "false"}})
        .numbers("estimate");
  };
  const Numbers uncured = column("uncured");
  const Numbers posterior = column("posterior_uncured");
  const Numbers log_ratio = column("latency_predictor");
  const Numbers steps = model.table("baseline").numbers("time");
  const Numbers baseline = model.table("baseline").numbers("cumulative_hazard");
  Numbers scores(4);
  for (std::size_t i = 0; i < uncured.size(); ++i) {
    const auto taken = static_cast<std::size_t>(
        std::ranges::upper_bound(steps, data.at("time")[i]) - steps.begin());
    const double hazard = taken == 0 ? 0 : baseline[taken - 1] * std::exp(log_ratio[i]);
    const double residual = data.at("event")[i] - posterior[i] * hazard;
    scores[0] += posterior[i] - uncured[i];
    scores[1] += (posterior[i] - uncured[i]) * data.at("age")[i];
    scores[2] += residual;
    scores[3] += residual * data.at("age")[i];
  }
  return std::max(-std::ranges::min(scores), std::ranges::max(scores));
}

}  // namespace

TEST_CASE("without cure the fit is Cox's, with survfit's intervals") {
  // From R's survival 3.5: coxph with Breslow ties, and survfit with log-log limits.
  const Model model = fit(awkward("13"), {{"structure", "none"}, {"latency", "arm + age"}});
  CHECK_CLOSE(estimates(model), {-0.850533876909, 0.0349199541274}, 1e-9);
  CHECK_CLOSE(errors(model), {0.191568578301, 0.00978560745628}, 1e-8);
  CHECK_CLOSE(statistic(model, "partial_loglik"), -613.522236410, 1e-8);
  const Table patient = table_of({{"arm", {1}}, {"age", {60}}});
  const Table survival = predict(model, patient, {{"times", "2, 5"}});
  CHECK_CLOSE(survival.numbers("estimate"), {0.806920651314, 0.663545535131}, 1e-9);
  CHECK_CLOSE(survival.numbers("lower"), {0.738933575223, 0.572999288807}, 1e-8);
  CHECK_CLOSE(survival.numbers("upper"), {0.858886319929, 0.739265793847}, 1e-8);
  CHECK_CLOSE(
      predict(model, patient, {{"quantity", "rmst"}, {"times", "6"}}).numbers("estimate")[0],
      4.793235195498, 1e-9);
  const Table quartile =
      predict(model, patient, {{"quantity", "quantile"}, {"probabilities", "0.25"}});
  CHECK_CLOSE(
      {quartile.numbers("estimate")[0], quartile.numbers("lower")[0], quartile.numbers("upper")[0]},
      {3, 2, 5}, 0);
}

TEST_CASE("95% intervals cover the truth 93 to 97% of the time") {
  constexpr int kReplicates = 2000;
  const Truth truth;
  double restricted_mean = 0;
  for (int k = 0; k < 2000; ++k) restricted_mean += truth.survival(1, 0.5, (k + 0.5) / 1000) / 1000;
  const std::vector<std::pair<Settings, Numbers>> questions{
      {{{"quantity", "cure"}}, {truth.cure(1, 0.5)}},
      {{{"times", "0.5, 1, 2"}},
       {truth.survival(1, 0.5, 0.5), truth.survival(1, 0.5, 1), truth.survival(1, 0.5, 2)}},
      {{{"quantity", "uncured_survival"}, {"times", "1"}}, {truth.uncured_survival(1, 0.5, 1)}},
      {{{"quantity", "rmst"}, {"times", "2"}}, {restricted_mean}},
      {{{"quantity", "uncured_quantile"}},
       {std::pow(std::log(2) * std::exp(0.25), 1 / truth.shape)}},
      {{{"quantity", "conditional_cure"}, {"survived", "1"}},
       {truth.cure(1, 0.5) / truth.survival(1, 0.5, 1)}},
      {{{"quantity", "conditional_survival"}, {"survived", "0.5"}, {"times", "1.5"}},
       {truth.survival(1, 0.5, 1.5) / truth.survival(1, 0.5, 0.5)}}};
  const Columns population = truth.simulate(200'000, 0);
  double overall = 0;
  for (std::size_t i = 0; i < 200'000; ++i)
    overall += truth.cure(population.at("arm")[i], population.at("age")[i]) / 2e5;

  Numbers coverage(15);
  int warned = 0;
  for (uint64_t seed = 1; seed <= kReplicates; ++seed) {
    const Model model = fit(table_of(truth.simulate(600, seed)), both_parts("arm + age"));
    auto share = coverage.begin();
    const auto count = [&](const Table& intervals, const Numbers& targets) {
      for (std::size_t i = 0; i < targets.size(); ++i, ++share) {
        if (intervals.numbers("lower")[i] <= targets[i] &&
            targets[i] <= intervals.numbers("upper")[i])
          *share += 1.0 / kReplicates;
      }
    };
    count(model.table("coefficients"), {0.5, -0.8, 0.5, -0.4, 0.3});
    count(model.table("cure_fraction"), {overall});
    for (const auto& [question, targets] : questions)
      count(predict(model, one_patient(), question), targets);
    warned += warning_codes(model).empty() ? 0 : 1;
  }
  CHECK_CLOSE(coverage, Numbers(coverage.size(), 0.95), 0.02);
  CHECK_LT(warned, kReplicates / 100);
  MESSAGE("coverage from ", std::ranges::min(coverage), " to ", std::ranges::max(coverage));
}

TEST_CASE("short follow-up is warned of, and keeps its standard errors") {
  int warned = 0;
  int with_errors = 0;
  for (uint64_t seed = 1; seed <= 200; ++seed) {
    const Model model =
        fit(table_of(Truth{.follow_up = 1.2}.simulate(600, seed)), both_parts("arm + age"));
    warned += warns(model, "short_follow_up") || warns(model, "no_plateau") ? 1 : 0;
    with_errors += std::isnan(errors(model)[0]) ? 0 : 1;
  }
  CHECK_GE(warned, 196);
  CHECK_GE(with_errors, 180);
}

TEST_CASE(
    "a large fit, started from a thinned one and summed in chunks, solves the score equations") {
  Columns data = Truth{}.simulate(30'000, 1);
  for (const double grid : {1e9, 20.0}) {
    for (double& time : data["time"]) time = std::ceil(time * grid) / grid;
    CHECK_LT(largest_score(fit(table_of(data), both_parts("arm + age")), data), 1e-7);
  }
}

TEST_CASE("past the limit on nodes, intervals and means still match the exact ones") {
  // With no covariates the Cox baseline is Nelson-Aalen's, whose variance is the sum of 1 / risk^2.
  const Columns data = Truth{}.simulate(40'000, 2);
  const Model model = fit(table_of(data), {{"structure", "none"}});
  std::vector<std::size_t> order(40'000);
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, [&](std::size_t row) { return data.at("time")[row]; });
  const Columns sorted = select_rows(data, order);
  struct Exact {
    double hazard = 0;
    double variance = 0;
    double area = 0;
  };
  const auto exact_at = [&](double time) {
    Exact exact;
    double last = 0;
    for (std::size_t i = 0; sorted.at("time")[i] <= time; ++i) {
      exact.area += std::exp(-exact.hazard) * (sorted.at("time")[i] - last);
      last = sorted.at("time")[i];
      const double jump = sorted.at("event")[i] / static_cast<double>(40'000 - i);
      exact.hazard += jump;
      exact.variance += jump * jump;
    }
    exact.area += std::exp(-exact.hazard) * (time - last);
    return exact;
  };
  const auto ask = [&](const Settings& question, const char* column) {
    return predict(model, one_patient(), question).numbers(column)[0];
  };
  const Settings hazard{{"quantity", "cumulative_hazard"}, {"times", "1"}};
  const Exact early = exact_at(1);
  CHECK_CLOSE(ask(hazard, "estimate"), early.hazard, 1e-12);
  CHECK_CLOSE(std::log(ask(hazard, "upper") / early.hazard),
              1.959964 * std::sqrt(early.variance) / early.hazard, 0, 1e-4);
  CHECK_CLOSE(ask({{"quantity", "rmst"}, {"times", "3"}}, "estimate"), exact_at(3).area, 1e-9);

  const Exact late = exact_at(1.004);  // within a cell or two of the first time
  const Settings window{
      {"quantity", "conditional_survival"}, {"survived", "1"}, {"times", "1.004"}};
  CHECK_CLOSE(std::log(-std::log(ask(window, "lower")) / (late.hazard - early.hazard)),
              1.959964 * std::sqrt(late.variance - early.variance) / (late.hazard - early.hazard),
              0, 0.01);
  CHECK_LT(model.save_to_text().size(), 600'000);
}

TEST_CASE("an offset is a term whose coefficient is fixed") {
  Columns data = Truth{}.simulate(400, 3);
  const Model free = fit(table_of(data), both_parts("arm + age"));
  for (const double age : data["age"]) {
    data["a"].push_back(age * estimates(free)[2] + 7);
    data["b"].push_back(age * estimates(free)[4] + 500);
  }
  const Model fixed =
      fit(table_of(data), {{"incidence", "arm + offset(a)"}, {"latency", "offset(b) + arm"}});
  CHECK_CLOSE(estimates(fixed), {estimates(free)[0] - 7, estimates(free)[1], estimates(free)[3]},
              1e-8);
  CHECK_CLOSE(predict(fixed, table_of(data), {{"times", "1"}}).numbers("estimate"),
              predict(free, table_of(data), {{"times", "1"}}).numbers("estimate"), 1e-8);
}

TEST_CASE("one wild covariate value does not pass for divergence") {
  Columns data = Truth{}.simulate(400, 4);
  const auto row =
      static_cast<std::size_t>(std::ranges::max_element(data["time"]) - data["time"].begin());
  data["age"][row] = -9999;  // cured, and the model is sure of it: the row adds nothing
  const Model with = fit(table_of(data), both_parts("arm + age"));
  data["age"][row] = NAN;
  const Model without = fit(table_of(data), both_parts("arm + age"));
  CHECK_CLOSE(estimates(with), estimates(without), 1e-7);
  CHECK_CLOSE(errors(with), errors(without), 1e-6);
}

TEST_CASE("small random data sets end at a maximum or say why not") {
  int unfinished = 0;
  for (uint64_t seed = 1; seed <= 600; ++seed) {
    INFO(seed);
    const Truth truth{.incidence = {static_cast<double>(seed % 7) - 2, -0.8, 0.5},
                      .follow_up = 0.5 + static_cast<double>(seed % 5)};
    const Columns data = truth.simulate(10 + seed % 60, seed);
    if (std::ranges::max(data.at("event")) == 0) continue;
    const Model model = fit(table_of(data), both_parts("arm + age"));
    CHECK_EQ(warns(model, "not_converged"), statistic(model, "converged") == 0);
    if (warns(model, "not_converged")) {
      unfinished += warns(model, "not_identified") ? 0 : 1;
    } else if (!warns(model, "not_identified")) {
      CHECK_EQ(statistic(model, "converged"), 1);
      CHECK_LT(largest_score(model, data), 1e-6);
    }
  }
  CHECK_LE(unfinished, 6);
}

TEST_CASE("a fit cut short says so") {
  const Model model =
      fit(awkward("00"), both_parts("arm + age") + Settings{{"max_iterations", "1"}});
  CHECK_EQ(statistic(model, "converged"), 0);
  CHECK(warns(model, "not_converged"));
}
