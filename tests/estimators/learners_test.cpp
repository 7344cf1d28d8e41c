#include <algorithm>
#include <numeric>

#include "helpers/allocations.hpp"
#include "helpers/scenarios.hpp"
#include "helpers/trials.hpp"

using namespace testing;

namespace {

const Texts kLearners{"spline", "tree", "forest", "boosting", "svm", "network"};

Settings learning(const LearningScenario& scenario, const std::string& learner) {
  return {{"incidence", scenario.formula()}, {"latency", "x1 + x2"}, {"incidence_model", learner}};
}

double mean_gap(const Numbers& one, const Numbers& other) {
  return std::transform_reduce(one.begin(), one.end(), other.begin(), 0.0, std::plus(),
                               [](double a, double b) { return std::abs(a - b); }) /
         static_cast<double>(one.size());
}

Numbers uncured_chances(const Model& model, const Columns& data) {
  return predict(model, table_of(data), {{"quantity", "uncured"}}).numbers("estimate");
}

/// Against known status.
double true_auc(const Numbers& scores, const Numbers& status) {
  double pairs = 0;
  double in_order = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    for (std::size_t j = 0; j < scores.size(); ++j) {
      if (status[i] <= status[j]) continue;
      ++pairs;
      in_order += scores[i] == scores[j] ? 0.5 : static_cast<double>(scores[i] > scores[j]);
    }
  }
  return in_order / pairs;
}

/// "whether" bends the chance of cure, "when" speeds the event, and "idle" does nothing.
Columns simulate_roles(std::size_t rows, uint64_t seed) {
  Draws draws(seed);
  Columns data;
  for (std::size_t row = 0; row < rows; ++row) {
    for (const char* name : {"whether", "when", "idle"}) data[name].push_back(draws.normal());
    const bool uncured =
        draws.uniform() < logistic(1.5 - 1.5 * std::pow(data["whether"].back(), 2));
    const double onset = std::sqrt(draws.exponential()) * std::exp(-0.7 * data["when"].back());
    const double followed = 12 * draws.uniform();
    data["uncured"].push_back(uncured ? 1 : 0);
    data["event"].push_back(uncured && onset < followed ? 1 : 0);
    data["time"].push_back(uncured ? std::min(onset, followed) : followed);
  }
  return data;
}

double figure_of(const Table& ranks, const std::string& variable, const std::string& column) {
  const Texts names = ranks.texts("variable");
  return ranks.numbers(column).at(
      static_cast<std::size_t>(std::ranges::find(names, variable) - names.begin()));
}

}  // namespace

TEST_CASE("each learner recovers scenario A, and its held-out AUC is that of fresh rows") {
  const LearningScenario& scenario = kLearningScenarios[0];
  const SimulatedCohort fresh(scenario, 1'500, 0);
  const Numbers limits{0.040, 0.12, 0.095, 0.075, 0.078, 0.052};
  constexpr std::size_t kFits = 12;
  for (std::size_t k = 0; k < kLearners.size(); ++k) {
    INFO(kLearners[k]);
    Misses misses;
    double optimism = 0;
    for (uint64_t seed = 201; seed < 201 + kFits; ++seed) {
      const Model model =
          fit(SimulatedCohort(scenario, 600, seed).table(), learning(scenario, kLearners[k]));
      misses.add(model, fresh, kFits);
      optimism += (statistic(model, "held_out_auc") -
                   true_auc(uncured_chances(model, fresh.columns), fresh.columns.at("uncured"))) /
                  kFits;
    }
    CHECK_LT(misses.incidence.absolute, limits[k]);
    CHECK_LT(misses.latency.absolute, 0.03);
    CHECK_LT(optimism, 0.025);  // on the rows of the fit, a tree's is about 0.05
  }
}

TEST_CASE("given noise, a learner says that it learnt nothing, and predicts nearly a constant") {
  Columns data = SimulatedCohort(kLearningScenarios[1], 600, 1).columns;
  const Columns other = SimulatedCohort(kLearningScenarios[1], 600, 2).columns;
  for (const char* name : {"z1", "z2"}) data[name] = other.at(name);
  for (const std::string& learner : kLearners) {
    INFO(learner);
    const Model model = fit(table_of(data), learning(kLearningScenarios[1], learner));
    CHECK(warns(model, "nothing_learnt"));
    CHECK_LT(mean_gap(uncured_chances(model, data),
                      Numbers(600, 1 - model.table("cure_fraction").numbers("estimate")[0])),
             0.04);
  }
}

TEST_CASE("a learner works beside a distribution, and on intervals") {
  const LearningScenario& scenario = kLearningScenarios[0];
  Columns data = SimulatedCohort(scenario, 1'000, 3).columns;
  for (std::size_t row = 0; row < 1'000; ++row) {
    const double visit = std::floor(2 * data["time"][row]) / 2;
    data["upper"].push_back(data["event"][row] != 0 ? visit + 0.5 : NAN);
    if (data["event"][row] != 0) data["time"][row] = visit;
  }
  for (const std::string& learner : kLearners) {
    INFO(learner);
    const Model model =
        fit(table_of(data), learning(scenario, learner) +
                                Settings{{"latency_model", "weibull"}, {"time_upper", "upper"}});
    CHECK_LT(mean_gap(uncured_chances(model, data), data["chance"]), 0.11);
    CHECK_CLOSE(coefficient(model, "latency:x2"), -1, 0.15);
  }
}

TEST_CASE("a learnt promotion-time model finds theta among many idle inputs") {
  Draws draws(4);
  Columns data;
  Numbers chances;
  for (std::size_t row = 0; row < 2'000; ++row) {
    for (int j = 10; j < 70; ++j)
      data[std::to_string(j).insert(0, "pixel")].push_back(draws.normal());
    const double theta =
        std::exp(0.8 * data["pixel10"].back() + 1.2 * std::abs(data["pixel11"].back()) - 1.2);
    const double share = draws.exponential() / theta;  // F at the event, if below 1
    const double onset = share < 1 ? -std::log1p(-share) : INFINITY;
    const double followed = 15 * draws.uniform();
    chances.push_back(-std::expm1(-theta));
    data["time"].push_back(std::min(onset, followed));
    data["event"].push_back(onset < followed ? 1 : 0);
  }
  const Settings settings{{"structure", "nonmixture"}, {"incidence", "."}, {"link", "cloglog"}};
  const double linear = mean_gap(uncured_chances(fit(table_of(data), settings), data), chances);
  for (const char* learner : {"network", "spline", "boosting"}) {
    INFO(std::string(learner));
    CHECK_LT(
        mean_gap(uncured_chances(
                     fit(table_of(data), settings + Settings{{"incidence_model", learner}}), data),
                 chances),
        0.55 * linear);
  }
}

TEST_CASE(
    "the neural mixtures beat a network without cure at telling who is cured, and part the roles") {
  const Table data = table_of(simulate_roles(1'000, 1));
  const Columns fresh = simulate_roles(1'000, 2);
  const Model no_cure = fit(
      data,
      {{"structure", "none"}, {"latency", "whether + when + idle"}, {"latency_model", "network"}});
  Numbers risks =
      predict(no_cure, table_of(fresh), {{"quantity", "rmst"}, {"times", "4"}}).numbers("estimate");
  std::ranges::transform(risks, risks.begin(), std::negate());
  for (const char* form : {"network", "disentangled"}) {
    const Model model =
        fit(data, {{"incidence", "whether + when + idle"}, {"latency_model", form}});
    CHECK_GT(true_auc(uncured_chances(model, fresh), fresh.at("uncured")),
             true_auc(risks, fresh.at("uncured")) + 0.02);
    const Table ranks = model.analyse("importance", data);
    CHECK_GT(figure_of(ranks, "whether", "whether"), 0.95);
    CHECK_GT(figure_of(ranks, "when", "when"), 0.95);
    const Table patient = table_of({{"whether", {0}}, {"when", {1}}, {"idle", {0}}});
    CHECK_CLOSE(predict(model, patient, {{"quantity", "uncured_survival"}, {"times", "0.4"}})
                    .numbers("estimate")[0],
                std::exp(-0.16 * std::exp(1.4)), 0.07);
  }
}

TEST_CASE("factors, constants and wild scales need no preparation") {
  const Columns plain = SimulatedCohort(kLearningScenarios[3], 500, 5).columns;
  Columns wild = plain;
  for (double& value : wild["z1"]) value = 1e9 * value + 1e11;
  for (double& value : wild["z2"]) value *= 1e-9;
  wild["z4"][7] = 1e15;
  wild["z5"] = Numbers(500, 3);
  for (double& value : wild["z3"])
    value = value > 0.5 ? 20 : std::floor(std::clamp(value, -1.0, 0.0));
  for (const std::string& learner : kLearners) {
    INFO(learner);
    const Settings settings = learning(kLearningScenarios[3], learner);
    const Model model = fit(
        table_of(wild), settings + Settings{{"incidence", "z1 + z2 + factor(z3) + z4 + z5 + z6"}});
    CHECK_LT(mean_gap(uncured_chances(model, wild), plain.at("chance")),
             mean_gap(uncured_chances(fit(table_of(plain), settings), plain), plain.at("chance")) +
                 0.02);
  }
}

TEST_CASE("a tree's rules give its predictions, and partial dependence is their mean") {
  Columns data = SimulatedCohort(kLearningScenarios[3], 2'000, 6).columns;
  const Model model = fit(table_of(data), learning(kLearningScenarios[3], "tree"));
  const Table tree = model.analyse("tree", table_of(data));
  CHECK(tree.text("condition", 1).starts_with("z1 <= "));
  CHECK_CLOSE(std::stod(tree.text("condition", 1).substr(6)), 0, 0.1);
  const Numbers cure = predict(model, table_of(data)).numbers("estimate");
  for (std::size_t node = 0; node < tree.numbers("n").size(); ++node) {
    const auto is_in_leaf = [&](double value) {
      return std::abs(value - tree.numbers("cure")[node]) < 1e-12;
    };
    if (tree.numbers("leaf")[node] != 0)
      CHECK_EQ(static_cast<double>(std::ranges::count_if(cure, is_in_leaf)),
               tree.numbers("n")[node]);
  }

  const Table ranks = model.analyse("importance", table_of(data));
  CHECK_GT(figure_of(ranks, "z3", "estimate"), 0.1);
  CHECK_LT(figure_of(ranks, "z6", "estimate"), 0.01);
  CHECK_EQ(figure_of(ranks, "x2", "whether"), 0);
  const Table grid = model.analyse("partial_dependence", table_of(data), {{"variables", "z1, z2"}});
  REQUIRE_EQ(grid.numbers("estimate").size(), 105);
  data["z1"] = Numbers(2'000, grid.numbers("value")[30]);
  data["z2"] = Numbers(2'000, grid.numbers("second_value")[30]);
  CHECK_CLOSE(grid.numbers("estimate")[30],
              predict(model, table_of(data), {{"average", "true"}}).numbers("estimate")[0], 1e-9);
}

TEST_CASE("bootstrap intervals hold the true partial dependence") {
  const LearningScenario& scenario = kLearningScenarios[1];
  double hits = 0;
  double points = 0;
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    const SimulatedCohort cohort(scenario, 300, seed);
    const Model model =
        fit(cohort.table(), learning(scenario, "spline") + Settings{{"bootstrap", "60"}});
    const Table grid = model.analyse("partial_dependence", cohort.table(), {{"variables", "z1"}});
    for (std::size_t k = 0; k < grid.numbers("value").size(); ++k, ++points) {
      const double value = grid.numbers("value")[k];
      double truth = 0;
      for (const double z2 : cohort.columns.at("z2"))
        truth += logistic(-scenario.log_odds({value, z2})) / 300;
      hits += grid.numbers("lower")[k] < truth && truth < grid.numbers("upper")[k] ? 1 : 0;
    }
  }
  CHECK_GT(hits / points, 0.9);
}

TEST_CASE("each learnt model scores without allocating, and appears in the report") {
  const Table data = SimulatedCohort(kLearningScenarios[0], 300, 7).table();
  std::vector<Settings> models{
      {{"incidence", "z1 + z2 + x1 + x2"}, {"latency_model", "disentangled"}}};
  for (const std::string& learner : kLearners)
    models.push_back(learning(kLearningScenarios[0], learner));
  for (const Settings& settings : models) {
    const Model model = fit(data, settings);
    const plateau::Scorer scorer(model, {{"times", "1"}});
    const Numbers patient{0.3, -0.2, 1, 0};
    plateau::Scores scores;
    scorer.score(patient, scores, true);
    const std::size_t before = allocation_count();
    scorer.score(patient, scores, true);
    CHECK_EQ(allocation_count(), before);
    const std::string page = model.report(data);
    for (const char* phrase :
         {"On held-out rows", "Importance of the covariates", "Partial dependence on z1"})
      CHECK_NE(page.find(phrase), std::string::npos);
  }
}

TEST_CASE("a learner refuses what it cannot do, and still warns of short follow-up") {
  const Settings forest = both_parts("arm + age") + Settings{{"incidence_model", "forest"}};
  const Table data = table_of(Truth{}.simulate(300, 1));
  CHECK_REFUSED(fit(table_of(Truth{}.simulate(30, 1)), forest), "rows with the event",
                "at least 20");
  CHECK_REFUSED(fit(data, forest + Settings{{"incidence", "1"}}), "must list the covariates");
  CHECK_REFUSED(fit(data, forest + Settings{{"link", "probit"}}), "link");
  CHECK_REFUSED(fit(data, forest + Settings{{"products", "all"}}), "products");
  CHECK_REFUSED(fit(data, forest + Settings{{"incidence_model", "svm"}}).save_to_text(),
                "allow_patient_data");
  const Table early = table_of(Truth{.follow_up = 1}.simulate(600, 1));
  const std::string codes = warning_codes(fit(early, both_parts("arm + age")));
  REQUIRE_NE(codes, "");
  CHECK(warns(fit(early, forest), codes.substr(0, codes.find(' '))));
}
