// The Bayesian methods, against quadrature, against maximum likelihood, and against simulated
// truths.
#include <algorithm>
#include <numeric>

#include "helpers/trials.hpp"

using namespace testing;

namespace {

const Settings kSampled{{"method", "mcmc"}};
const Settings kBriefly = kSampled + Settings{{"chain_length", "50"}, {"warm_up", "100"}};

double posterior_of(const Model& model, const std::string& name,
                    const std::string& column = "estimate") {
  const Table table = model.table("posterior");
  const Texts names = table.texts("parameter");
  return table.numbers(column).at(
      static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
}

/// An exponential mixture with no covariates, by sums over a grid of its two coefficients.
class GridPosterior {
 public:
  explicit GridPosterior(const Columns& data) : time_(data.at("time")), event_(data.at("event")) {
    const double time_deviation = std::log(4) / 1.959964;
    for (int step = 0; step < 120 * 120; ++step) {
      const auto [row, column] = std::div(step, 120);
      Node node{-2 + 0.05 * row, -3 + 0.04 * column, 0};
      double sum = -std::pow((node.logit - std::log(2)) / (std::log(2) / 1.959964), 2) / 2 -
                   std::pow((node.log_rate + 0.45 * time_deviation) / 2.5, 2) / 2;
      for (std::size_t i = 0; i < time_.size(); ++i) sum += row_value(node, i);
      total_ += node.weight = std::exp(sum);
      nodes_.push_back(node);
    }
  }

  struct Node {
    double logit;
    double log_rate;
    double weight;
  };

  double row_value(const Node& node, std::size_t i) const {
    const double left = logistic(node.logit) * std::exp(-std::exp(node.log_rate) * time_[i]);
    return event_[i] == 1 ? std::log(left) + node.log_rate : std::log(logistic(-node.logit) + left);
  }

  double mean(const std::function<double(const Node&)>& function) const {
    double sum = 0;
    for (const Node& node : nodes_) sum += node.weight * function(node);
    return sum / total_;
  }

  /// LPML, WAIC and DIC.
  Numbers criteria() const {
    const Node centre{mean(&Node::logit), mean(&Node::log_rate), 0};
    Numbers sums(3);
    for (std::size_t i = 0; i < time_.size(); ++i) {
      const auto mean_of = [&](auto function) {
        return mean([&](const Node& node) { return function(row_value(node, i)); });
      };
      const double typical = mean_of(std::identity());
      sums[0] -= std::log(mean_of([](double x) { return std::exp(-x); }));
      sums[1] += 2 * mean_of([&](double x) { return (x - typical) * (x - typical); }) -
                 2 * std::log(mean_of([](double x) { return std::exp(x); }));
      sums[2] += 2 * row_value(centre, i) - 4 * typical;
    }
    return sums;
  }

 private:
  Numbers time_;
  Numbers event_;
  std::vector<Node> nodes_;
  double total_ = 0;
};

Table average_patient() { return table_of({{"arm", {1}}, {"age", {0.5}}}); }

/// Of the patient's cure probability, their survival at two times, and the coefficients.
Recovery laplace_recovery(const Truth& truth) {
  Recovery recovery({truth.cure(1, 0.5), truth.survival(1, 0.5, 0.5), truth.survival(1, 0.5, 1.5),
                     truth.incidence[0], truth.incidence[1], truth.incidence[2],
                     truth.log_hazard_ratios[0], truth.log_hazard_ratios[1]});
  for (uint64_t seed = 1; seed <= 500; ++seed) {
    const Model model = fit(table_of(truth.simulate(400, seed)),
                            both_parts("arm + age") + Settings{{"method", "laplace"}});
    recovery.add({predict(model, average_patient()),
                  predict(model, average_patient(), {{"times", "0.5, 1.5"}}),
                  model.table("coefficients")});
  }
  return recovery;
}

}  // namespace

TEST_CASE("draws, predictions and criteria match quadrature under an expert's prior") {
  const Columns data = Truth{.shape = 1}.simulate(40, 3);
  const GridPosterior exact(data);
  using Node = GridPosterior::Node;
  const Model model = fit(table_of(data), kSampled + Settings{{"latency_model", "exponential"},
                                                              {"prior_cure", "0.2, 0.5"},
                                                              {"prior_time", "0.25, 4"},
                                                              {"chain_length", "10000"}});
  const Numbers means{exact.mean(&Node::logit), exact.mean(&Node::log_rate)};
  CHECK_CLOSE(estimates(model), means, 0.006);
  CHECK_CLOSE(
      errors(model),
      {std::sqrt(exact.mean([&](const Node& n) { return std::pow(n.logit - means[0], 2); })),
       std::sqrt(exact.mean([&](const Node& n) { return std::pow(n.log_rate - means[1], 2); }))},
      0, 0.025);
  CHECK_CLOSE(model.table("cure_fraction").numbers("estimate")[0],
              exact.mean([](const Node& n) { return logistic(-n.logit); }), 0.0015);
  CHECK_CLOSE(Numbers{statistic(model, "lpml"), statistic(model, "waic"), statistic(model, "dic")},
              exact.criteria(), 0.08);
  const double lower = predict(model, average_patient()).numbers("lower")[0];
  CHECK_CLOSE(exact.mean([&](const Node& n) { return logistic(-n.logit) < lower ? 1 : 0; }), 0.025,
              0.015);
  CHECK_EQ(model.table("draws").numbers("chain").size(), 40'000);
  CHECK_EQ(warning_codes(model).find("not_converged"), std::string::npos);
}

TEST_CASE("with many rows the posterior is the likelihood, for each shape of row") {
  Columns data = Truth{}.simulate(1'000, 4);
  for (std::size_t i = 0; i < 1'000; ++i) {
    data["entry"].push_back(i % 3 == 0 ? data["time"][i] / 10 : 0);
    data["upper"].push_back(1.3 * data["time"][i]);
    data["w"].push_back(static_cast<double>(1 + i % 3));
  }
  for (const Settings& model :
       std::vector<Settings>{{{"latency_model", "weibull_ph"}, {"entry", "entry"}, {"weight", "w"}},
                             {{"latency_model", "weibull"},
                              {"structure", "nonmixture"},
                              {"link", "cloglog"},
                              {"ancillary", "shape = arm"}},
                             {{"latency_model", "spline"}, {"df", "2"}, {"time_upper", "upper"}}}) {
    INFO(model.at("latency_model"));
    const Model top = fit(table_of(data), both_parts("arm + age") + model);
    const Model sampled =
        fit(table_of(data), both_parts("arm + age") + model + kSampled +
                                Settings{{"chain_length", "400"}, {"warm_up", "150"}});
    for (std::size_t j = 0; j < estimates(top).size(); ++j)
      CHECK_CLOSE(estimates(sampled)[j], estimates(top)[j], 0.3 * errors(top)[j]);
    CHECK_CLOSE(errors(sampled), errors(top), 0, 0.12);
    CHECK_CLOSE(statistic(sampled, "waic"), statistic(top, "aic"), 3);
  }
}

TEST_CASE("the unit of time changes a sampled prediction only by chance") {
  Columns data = Truth{}.simulate(80, 5);
  Columns in_seconds = data;
  for (double& time : in_seconds["time"]) time *= 3e7;
  for (const char* latency : {"weibull_ph", "gompertz", "spline", "pspline", "aft_dirichlet"}) {
    INFO(latency);
    // The spline mixes slowly on these few events.
    const Settings settings =
        both_parts("arm") + kSampled +
        Settings{{"latency_model", latency},
                 {"chain_length", latency == std::string("spline") ? "12000" : "1000"}};
    CHECK_CLOSE(
        predict(fit(table_of(in_seconds), settings), average_patient(), {{"times", "1.5e7, 4.5e7"}})
            .numbers("estimate"),
        predict(fit(table_of(data), settings), average_patient(), {{"times", "0.5, 1.5"}})
            .numbers("estimate"),
        0.008);
  }
}

TEST_CASE("the Laplace intervals cover, whether follow-up is just enough or very long") {
  for (const Truth& truth :
       {Truth{}, Truth{.shape = 0.6, .follow_up = 100}, Truth{.shape = 1, .follow_up = 1'000}}) {
    INFO(truth.shape);
    const Recovery recovery = laplace_recovery(truth);
    CHECK_CLOSE(recovery.means(), recovery.truths(), 0.015, 0.03);
    CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.03);
  }
}

TEST_CASE("without cure, nothing forces the P-spline's curve to end") {
  const Table data = table_of(simulate_trial(
      2'000, 1, 6, [](double, double, Draws& draws) { return draws.exponential() / 0.05; }));
  const Table hazards = predict(fit(data, {{"method", "laplace"}, {"structure", "none"}}),
                                average_patient(), {{"quantity", "hazard"}, {"times", "1, 4, 8"}});
  for (std::size_t k = 0; k < 3; ++k)
    CHECK((hazards.numbers("lower")[k] < 0.05 && hazards.numbers("upper")[k] > 0.05));
  CHECK_REFUSED(fit(awkward("11"), {{"method", "laplace"}}), "time 0");
}

TEST_CASE("on a long plateau, the chains keep the cured apart from the uncured") {
  const Table data = table_of(Truth{.shape = 0.5, .follow_up = 300}.simulate(400, 2));
  const Table cox = fit(data, both_parts("arm")).table("cure_fraction");
  for (const char* method : {"laplace", "mcmc"}) {
    const Table cure =
        fit(data, both_parts("arm") + Settings{{"method", method}}).table("cure_fraction");
    for (const char* column : {"estimate", "lower", "upper"})
      CHECK_CLOSE(cure.numbers(column), cox.numbers(column), 0.012);
  }
}

TEST_CASE("one inspection of each patient is enough") {
  Draws draws(3);
  Columns data;
  for (int i = 0; i < 800; ++i) {
    const double visit = 10 * draws.uniform();
    const bool seen = draws.uniform() < 0.6 && 3 * std::sqrt(draws.exponential()) < visit;
    data["time"].push_back(seen ? 0 : visit);
    data["upper"].push_back(seen ? visit : std::nan(""));
  }
  for (const Settings& method : {kSampled, Settings{{"latency_model", "monotone_spline"}}}) {
    CHECK_CLOSE(predict(fit(table_of(data), method + Settings{{"time_upper", "upper"}}),
                        average_patient(), {{"times", "1, 3, 8"}})
                    .numbers("estimate"),
                {0.937, 0.621, 0.4}, 0.06);
  }
}

TEST_CASE("a Dirichlet mixture does not collapse onto rounded times") {
  Columns data = simulate_trial(400, 4, 40, [](double arm, double /*age*/, Draws& draws) {
    return draws.uniform() < 0.3
               ? HUGE_VAL
               : std::max(1.0, std::round(std::exp(1.3 - 0.5 * arm + 0.5 * draws.normal())));
  });
  const Model model = fit(table_of(data), kSampled + Settings{{"latency_model", "aft_dirichlet"},
                                                              {"latency", "arm"},
                                                              {"chain_length", "200"}});
  CHECK_CLOSE(coefficient(model, "latency:arm"), -0.5, 0.13);
  CHECK_CLOSE(coefficient(model, "latency:arm", "se"), 0.06, 0.02);
}

TEST_CASE(
    "a Dirichlet mixture finds errors with two peaks, and the pseudo Bayes factor prefers it") {
  const Table data =
      table_of(simulate_trial(300, 2, 60, [](double arm, double /*age*/, Draws& draws) {
        const double error = (draws.uniform() < 0.5 ? -1 : 1) + 0.2 * draws.normal();
        return draws.uniform() < 0.3 ? HUGE_VAL : std::exp(0.4 * arm + error);
      }));
  const Settings settings = kSampled + Settings{{"latency", "arm"}, {"chain_length", "300"}};
  const Model mixture = fit(data, settings + Settings{{"latency_model", "aft_dirichlet"}});
  const Model normal = fit(data, settings + Settings{{"latency_model", "lognormal"}});
  CHECK_CLOSE(coefficient(mixture, "latency:arm"), 0.4, 0.07);
  CHECK_LT(coefficient(mixture, "latency:arm", "se"), coefficient(normal, "latency:arm", "se") / 3);
  CHECK_CLOSE(posterior_of(mixture, "cure_fraction"), 0.3, 0.06);
  CHECK_CLOSE(predict(mixture, average_patient(),
                      {{"quantity", "uncured_survival"}, {"times", "0.25, 1, 2, 8"}})
                  .numbers("estimate"),
              {1, 0.5, 0.5, 0}, 0.07);
  const double gain =
      plateau::likelihood_ratio(normal, mixture).numbers("log_pseudo_bayes_factor")[0];
  CHECK_CLOSE(gain, statistic(mixture, "lpml") - statistic(normal, "lpml"), 0);
  CHECK_GT(gain, 100);
}

TEST_CASE("compare ranks sampled models by LPML") {
  const Table ranked =
      plateau::compare(table_of(Truth{.shape = 2}.simulate(300, 1)),
                       options_of(kBriefly + Settings{{"latency_models", "exponential, weibull"},
                                                      {"structures", "none, mixture"}}));
  CHECK_EQ(ranked.text("latency_model", 0) + " " + ranked.text("structure", 0), "weibull mixture");
  CHECK_EQ(ranked.numbers("lpml_rank"), Numbers{1, 2, 3, 4});
  CHECK_CLOSE(ranked.numbers("log_pseudo_bayes_factor")[1],
              ranked.numbers("lpml")[1] - ranked.numbers("lpml")[0], 0);
}

TEST_CASE("on a bent ridge, predictions still follow the data") {
  const Truth truth{.follow_up = 0.9};
  const Table data = table_of(truth.simulate(3'000, 6));
  const Model model =
      fit(data, kSampled + Settings{{"latency_model", "lognormal"}, {"chain_length", "500"}});
  const Table found = predict(model, average_patient(), {{"times", "0.3, 0.6"}});
  for (std::size_t k = 0; k < 2; ++k) {
    const double width = found.numbers("upper")[k] - found.numbers("lower")[k];
    CHECK_CLOSE(found.numbers("estimate")[k], found.numbers("lower")[k] + width / 2, width / 4);
  }
  const Numbers draws = model.table("draws").numbers("latency:(Intercept)");
  CHECK_CLOSE(coefficient(model, "latency:(Intercept)"),
              std::reduce(draws.begin(), draws.end()) / 2'000, 1e-12);
}

TEST_CASE("chains that are too short are not converged, and say why") {
  const Model model = fit(awkward("00"), kBriefly);
  CHECK_EQ(statistic(model, "converged"), 0);
  CHECK(warns(model, "not_converged", "chain_length"));
  CHECK_NE(model.summary().find("NOT CONVERGED"), std::string::npos);
  CHECK_NE(model.plot("trace", awkward("00")).find("cure_fraction"), std::string::npos);
  CHECK_NE(fit(awkward("00"), kBriefly + Settings{{"seed", "2"}}).summary(), model.summary());
}

TEST_CASE("the default priors tame a level without events") {
  Columns data = Truth{}.simulate(120, 7);
  for (std::size_t i = 0; i < 120; ++i) data["event"][i] *= 1 - data["arm"][i];
  for (const char* method : {"laplace", "mcmc"}) {
    const Model model = fit(table_of(data), {{"method", method}, {"incidence", "arm"}});
    CHECK_EQ(statistic(model, "converged"), 1);
    CHECK_CLOSE(coefficient(model, "incidence:arm"), -4.5, 1.5);
    CHECK_LT(coefficient(model, "incidence:arm", "upper"), -2);
    CHECK(warns(model, "rests_on_prior", "arm (incidence)"));
  }
}

TEST_CASE("improper priors and misfits are named") {
  const Table data = awkward("00");
  for (const char* scale : {"0", "-1", "inf"})
    CHECK_REFUSED(fit(data, kSampled + Settings{{"prior_scale", scale}}), "prior_scale",
                  "improper");
  for (const char* limits : {"0, 1", "0.3", "0.4, 0.2", "20, 40"})
    CHECK_REFUSED(fit(data, kSampled + Settings{{"prior_cure", limits}}), "prior_cure", "improper");
  CHECK_REFUSED(
      fit(data, kSampled + Settings{{"latency_model", "weibull"}, {"prior_time", "0, 5"}}),
      "prior_time", "improper");
  CHECK_REFUSED(fit(data, {{"prior_cure", "0.2, 0.4"}}), "prior_cure");
  CHECK_REFUSED(fit(data, {{"latency_model", "pspline"}}), "method", "laplace or mcmc");
  CHECK_REFUSED(fit(data, {{"method", "laplace"}, {"chains", "8"}}), "chains");
  CHECK_REFUSED(fit(data, kSampled + Settings{{"bootstrap", "100"}}), "bootstrap");
  Columns weighted = Truth{}.simulate(50, 1);
  weighted["w"] = Numbers(50, 1.5);
  CHECK_REFUSED(fit(table_of(weighted), kSampled + Settings{{"incidence", "0 + age"}}), "incidence",
                "intercept");
  CHECK_REFUSED(fit(table_of(weighted),
                    kSampled + Settings{{"latency_model", "aft_dirichlet"}, {"weight", "w"}}),
                "\"w\"", "row 1", "whole");
}
