#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

const Settings kBoth = both_parts("arm + age");
const Settings kPlainCox{{"structure", "none"}, {"latency", "arm + age"}};

Table evaluate(const Model& model, const Table& data, const Settings& settings = {}) {
  return model.evaluate(data, options_of(settings));
}

Numbers metric(const Table& table, const std::string& name,
               const std::string& column = "estimate") {
  Numbers values;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    if (table.text("metric", row) == name) values.push_back(table.numbers(column)[row]);
  }
  return values;
}

/// The mean of score(i, j) over all ordered pairs, by weight(i, j).
template <class Weight, class Score>
double over_pairs(std::size_t count, Weight weight, Score score) {
  double sum = 0;
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      sum += i == j ? 0 : weight(i, j) * score(i, j);
      total += i == j ? 0 : weight(i, j);
    }
  }
  return sum / total;
}

double wins(double one, double other) { return one == other ? 0.5 : one > other ? 1 : 0; }

}  // namespace

TEST_CASE(
    "a Cox model's Brier score, concordance, residuals and test of proportional hazards are R's") {
  const Table data = awkward("13");  // riskRegression 2022.11 and survival 3.5
  const Model model = fit(data, kPlainCox);
  const Table table = evaluate(model, data, {{"times", "1, 2, 4"}});
  CHECK_CLOSE(metric(table, "brier"), {0.126598599944, 0.189776228113, 0.222714189461}, 1e-9);
  CHECK_CLOSE(metric(table, "null_brier"), {0.138888888889, 0.219871674407, 0.249404499383}, 1e-11);
  CHECK_CLOSE(metric(table, "brier", "se"), {0.01543035, 0.01241111, 0.01010433}, 0, 0.006);
  const Table whole =
      evaluate(model, data, {{"times", std::to_string(statistic(model, "last_event"))}});
  CHECK_CLOSE(metric(whole, "concordance")[0], 0.6753885188709, 1e-11);
  CHECK_CLOSE(metric(whole, "concordance", "se")[0], 0.0276426802068, 1e-9);
  CHECK_CLOSE(model.analyse("proportional_hazards", data).numbers("statistic"),
              {0.653503412215, 2.684051786392, 3.833555384894}, 1e-7);
  const Table residuals = model.analyse("residuals", data);
  CHECK_CLOSE(residuals.numbers("martingale")[2], -1.008077420435, 1e-8);
  CHECK_CLOSE(residuals.numbers("deviance")[2], -1.419913673739, 1e-8);
}

TEST_CASE("the sweeps over pairs equal their definitions, ties and all") {
  const Table data = awkward("13");
  const Model model = fit(data, kBoth);
  const auto predicted = [&](const char* quantity) {
    return predict(model, data, {{"quantity", quantity}}).numbers("estimate");
  };
  const Numbers p = predicted("uncured");
  const Numbers w = predicted("posterior_uncured");
  const Numbers r = predicted("latency_predictor");
  const Numbers time = data.numbers("time");
  const Numbers event = data.numbers("event");
  const Table table = evaluate(model, data);
  using I = std::size_t;
  CHECK_CLOSE(metric(table, "k_index")[0],
              over_pairs(
                  p.size(), [&](I i, I j) { return p[i] * p[j]; },
                  [&](I i, I j) { return 1 / (1 + std::exp(-std::abs(r[i] - r[j]))); }),
              1e-10);
  CHECK_CLOSE(metric(table, "auc")[0],
              over_pairs(
                  p.size(), [&](I i, I j) { return w[i] * (1 - w[j]); },
                  [&](I i, I j) { return wins(p[i], p[j]); }),
              1e-12);
  CHECK_CLOSE(metric(table, "c_index")[0],
              over_pairs(
                  p.size(), [&](I i, I j) { return time[i] < time[j] ? event[i] * w[j] : 0; },
                  [&](I i, I j) { return wins(r[i], r[j]); }),
              1e-12);

  const Table roc = model.analyse("roc", data);
  const Numbers sensitivity = roc.numbers("sensitivity");
  const Numbers specificity = roc.numbers("specificity");
  double area = 0;
  for (I k = 1; k < roc.row_count(); ++k)
    area += (specificity[k - 1] - specificity[k]) * (sensitivity[k - 1] + sensitivity[k]) / 2;
  CHECK_CLOSE(area, metric(table, "auc")[0],
              1e-3);  // the curve also pairs each patient with themself

  // Times are whole, so the score is level between them.
  const Table steps = evaluate(model, data, {{"times", "0, 1, 2, 3, 4"}});
  const Numbers scores = metric(steps, "brier");
  CHECK_CLOSE(metric(steps, "integrated_brier")[0],
              std::reduce(scores.begin(), scores.end() - 1) / 4, 1e-12);
}

TEST_CASE("weights act as copies, and neither row order nor threads change a metric") {
  Columns columns = Truth().simulate(150, 2);
  std::vector<std::size_t> copies;
  for (std::size_t row = 150; row-- > 0;) copies.insert(copies.end(), row % 3, row);
  const Table copied = table_of(select_rows(columns, copies));
  for (std::size_t row = 0; row < 150; ++row)
    columns["count"].push_back(static_cast<double>(row % 3));
  for (const char* family : {"cox", "weibull"}) {
    const Model model = fit(copied, kBoth + Settings{{"latency_model", family}});
    const Table expected = evaluate(model, copied, {{"times", "1, 2"}});
    const Table weighted =
        evaluate(model, table_of(columns), {{"times", "1, 2"}, {"weight", "count"}});
    CHECK_CLOSE(weighted.numbers("estimate"), expected.numbers("estimate"), 1e-9);
    CHECK_CLOSE(weighted.numbers("se"), expected.numbers("se"), 1e-8);
  }
  const Table large = table_of(Truth().simulate(60'000, 4));
  const Model model = fit(large, kBoth);
  CHECK_EQ(evaluate(model, large, {{"threads", "1"}}).format("csv"),
           evaluate(model, large, {{"threads", "3"}}).format("csv"));
}

TEST_CASE(
    "intervals cover the metrics of a fixed model, and those of its difference from another") {
  const Truth truth{.follow_up = 6};
  const Table training = table_of(truth.simulate(600, 1));
  const Model model = fit(training, kBoth + Settings{{"latency_model", "weibull"}});
  const Model rival = fit(training, kPlainCox + Settings{{"latency", "arm"}});
  const plateau::Options options{{"times", "2"}};
  const Table population = table_of(truth.simulate(200'000, 2));
  const std::array<Table, 2> targets{model.evaluate(population, options),
                                     evaluate_pair(model, rival, population, options)};
  std::array<Numbers, 2> covered{Numbers(targets[0].row_count()), Numbers(targets[1].row_count())};
  constexpr int kTrials = 1000;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Table sample = table_of(truth.simulate(400, 10U + static_cast<uint64_t>(trial)));
    const std::array<Table, 2> found{model.evaluate(sample, options),
                                     evaluate_pair(model, rival, sample, options)};
    for (std::size_t k = 0; k < 2; ++k) {
      const Numbers target = targets[k].numbers("estimate");
      const Numbers lower = found[k].numbers("lower");
      const Numbers upper = found[k].numbers("upper");
      for (std::size_t j = 0; j < target.size(); ++j)
        covered[k][j] += lower[j] <= target[j] && target[j] <= upper[j] ? 1.0 / kTrials : 0;
    }
  }
  for (std::size_t j = 0; j < covered[0].size(); ++j) {
    const std::string name = targets[0].text("metric", j);
    CAPTURE(name);
    if (name != "k_index") CHECK_CLOSE(covered[0][j], 0.95, 0.025);
    if (name != "null_brier" && !std::isnan(targets[0].numbers("time")[j]))
      CHECK_CLOSE(covered[1][j], 0.95, 0.025);
  }
}

TEST_CASE(
    "the K-index's interval covers that of the truth, and the test of proportional hazards has "
    "size and power") {
  const Truth truth;
  const Table population = table_of(truth.simulate(200'000, 2));
  const double target = metric(evaluate(fit(population, kBoth), population), "k_index")[0];
  double covered = 0;
  double rejected = 0;
  constexpr int kTrials = 600;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Table sample = table_of(truth.simulate(800, 10U + static_cast<uint64_t>(trial)));
    const Model model = fit(sample, kBoth);
    const Table table = evaluate(model, sample, {{"times", "0"}});
    covered += metric(table, "k_index", "lower")[0] < target &&
                       target < metric(table, "k_index", "upper")[0]
                   ? 1
                   : 0;
    rejected += model.analyse("proportional_hazards", sample).numbers("p").back() < 0.05 ? 1 : 0;
  }
  CHECK_CLOSE(covered / kTrials, 0.95, 0.025);
  CHECK_CLOSE(rejected / kTrials, 0.04, 0.025);

  Columns crossing = truth.simulate(800, 1);
  for (std::size_t i = 0; i < 800; ++i)
    crossing["time"][i] = std::pow(crossing["time"][i], 1 + crossing["arm"][i]);
  CHECK_LT(fit(table_of(crossing), kBoth)
               .analyse("proportional_hazards", table_of(crossing))
               .numbers("p")[0],
           1e-4);
}

TEST_CASE("validation takes away the flattery of noise, and copies of a subject share a fold") {
  Columns columns = Truth{.incidence = {0.5, 0, 0}, .log_hazard_ratios = {0, 0}}.simulate(200, 7);
  for (uint64_t j = 0; j < 10; ++j)
    columns["noise" + std::to_string(j)] = Truth().simulate(200, 100 + j)["age"];
  const Table data = table_of(columns);
  const Model model = fit(data, both_parts("."));
  const Settings at_two{{"times", "2"}};
  const Table apparent = evaluate(model, data, at_two);
  const double null = metric(apparent, "null_brier")[0];
  CHECK_LT(metric(apparent, "brier")[0], null - 0.005);
  for (const char* method : {"cross_validation", "bootstrap"}) {
    const Table validated = evaluate(model, data, at_two + Settings{{"validation", method}});
    CHECK_EQ(validated.numbers("apparent"), apparent.numbers("estimate"));
    CHECK_GT(metric(validated, "brier")[0], null);
    CHECK_LT(metric(validated, "calibration_slope")[0], 0.6);
  }

  std::vector<std::size_t> twice(400);
  for (std::size_t i = 0; i < twice.size(); ++i) twice[i] = i % 200;
  Columns doubled = select_rows(columns, twice);
  doubled["subject"].assign(twice.begin(), twice.end());
  const Settings folds = at_two + Settings{{"folds", "5"}};
  const Table single = evaluate(model, data, folds);
  const Table shared = evaluate(model, table_of(doubled), folds + Settings{{"id", "subject"}});
  CHECK_CLOSE(metric(shared, "brier"), metric(single, "brier"), 1e-6);
  CHECK_CLOSE(metric(shared, "brier", "se"), metric(single, "brier", "se"), 0, 0.005);
  CHECK_LT(metric(evaluate(model, table_of(doubled), folds), "brier")[0],
           metric(single, "brier")[0] - 0.005);
}

TEST_CASE("what cannot be measured is missing with a reason, or counted") {
  const auto note = [](const Table& table, const std::string& name) {
    const Texts names = table.texts("metric");
    const auto row = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    return std::isnan(table.numbers("estimate")[row]) ? table.text("note", row) : "it has a value";
  };
  const Table data = awkward("00");
  CHECK_EQ(note(evaluate(fit(data, kBoth), data, {{"times", "99"}}), "brier"),
           "Nobody was followed beyond this time.");
  CHECK_EQ(note(evaluate(fit(data, kPlainCox), data), "auc"), "The model has no cure.");
  CHECK_EQ(note(evaluate(fit(data), data), "calibration_slope"),
           "Everyone has the same prediction.");
  CHECK_NE(
      note(evaluate(fit(data, kBoth + Settings{{"latency_model", "lognormal"}}), data), "k_index")
          .find("proportional"),
      std::string::npos);
  CHECK_NE(note(evaluate(fit(awkward("27"), {{"entry", "entry"}, {"latency_model", "weibull"}}),
                         awkward("27")),
                "brier")
               .find("entry"),
           std::string::npos);
  CHECK_EQ(evaluate(fit(data, kBoth), awkward("04")).numbers("dropped")[0], 9);
  CHECK_REFUSED(evaluate(fit(data), data, {{"quantity", "cure"}}), "quantity");

  CHECK_REFUSED(evaluate(fit(data), data, {{"folds", "5"}, {"bootstrap", "9"}}), "Keep one");
  CHECK_REFUSED(evaluate_pair(fit(data), fit(data, {{"weight", "age"}}), data),
                "differ in option weight");

  CHECK_NE(evaluate(fit(data, kBoth), awkward("04")).text("note", 0).find("age is missing"),
           std::string::npos);

  Table sites = awkward("00");
  Texts site(240, "common");
  site[0] = "lone";
  sites.add_text("site", site);
  const Table folded = evaluate(fit(sites, {{"incidence", "site + arm"}}), sites, {{"folds", "5"}});
  CHECK_EQ(folded.numbers("dropped")[0], 1);
  CHECK_NE(folded.text("note", 0).find("only rows of a level: 1"), std::string::npos);
}

TEST_CASE("fitted curves, hazards, calibration and Cox-Snell residuals follow a right model") {
  const Table data = table_of(Truth().simulate(30'000, 9));
  for (const char* family : {"cox", "weibull"}) {
    const Model model = fit(data, kBoth + Settings{{"latency_model", family}});
    const Table curves = model.analyse("fit", data, {{"by", "arm"}});
    CHECK_CLOSE(curves.numbers("fitted"), curves.numbers("kaplan_meier"), 0.012);
    const Table hazards = model.analyse("hazards", data);
    CHECK_CLOSE(hazards.numbers("fitted"), hazards.numbers("observed"), 0.002, 0.1);
    const Table groups = model.analyse("calibration", data, {{"times", "2"}});
    CHECK_CLOSE(groups.numbers("predicted"), groups.numbers("observed"), 0.03);
    const Table residuals = model.analyse("cox_snell", data);
    Numbers found = residuals.numbers("cumulative_hazard");
    Numbers expected = residuals.numbers("residual");
    found.resize(220);  // the last few rest on a handful of patients
    expected.resize(220);
    CHECK_CLOSE(found, expected, 0.003, 0.05);
    const Numbers bars = model.analyse("predictions", data).numbers("n");
    CHECK_EQ(std::reduce(bars.begin(), bars.end()), 30'000);
  }
}
