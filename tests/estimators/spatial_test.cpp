// The spatial model, against random effects and a simulated map.
#include <numeric>

#include "helpers/trials.hpp"

using namespace testing;

namespace {

const Settings kSpatial{{"method", "mcmc"}, {"cluster", "region"},   {"incidence", "arm"},
                        {"latency", "arm"}, {"chain_length", "250"}, {"warm_up", "200"}};

Table borders_of(const Texts& regions, const Texts& neighbours) {
  Table table;
  table.add_text("region", regions);
  table.add_text("neighbour", neighbours);
  return table;
}

Model fit_on(const Table& borders, const Columns& data, const Settings& more = {}) {
  plateau::Options options = options_of(kSpatial + more);
  options.set_table("neighbours", borders);
  return Model::fit(table_of(data), options);
}

/// Each region has the same number of patients, unless its incidence effect is NaN.
Columns patients_in(const Numbers& incidence, const Numbers& latency, std::size_t each) {
  Draws draws(8);
  Columns data;
  for (std::size_t i = 0; i < each * incidence.size(); ++i) {
    const std::size_t r = i / each;
    if (std::isnan(incidence[r])) continue;
    const auto arm = static_cast<double>(i % 2);
    const double onset = draws.uniform() < logistic(0.6 - 0.8 * arm + incidence[r])
                             ? draws.exponential() * std::exp(0.4 * arm - latency[r])
                             : HUGE_VAL;
    const double end = 4 + 12 * draws.uniform();
    for (const auto& [name, value] :
         std::map<std::string, double>{{"region", static_cast<double>(r)},
                                       {"arm", arm},
                                       {"time", std::min(onset, end)},
                                       {"event", onset < end ? 1 : 0}})
      data[name].push_back(value);
  }
  return data;
}

}  // namespace

TEST_CASE("a map of islands is the model with correlated random effects") {
  Draws draws(1);
  Numbers incidence;
  Numbers latency;
  Texts names;
  for (int r = 0; r < 50; ++r) {
    incidence.push_back(0.8 * draws.normal());
    latency.push_back(0.4 * incidence.back() + 0.4 * draws.normal());
    names.push_back(std::to_string(r));
  }
  const Columns data = patients_in(incidence, latency, 24);
  const Model sampled =
      fit_on(borders_of(names, Texts(50)), data, {{"latency_model", "weibull_ph"}});
  const Model top =
      fit(table_of(data), both_parts("arm") + Settings{{"latency_model", "weibull_ph"},
                                                       {"cluster", "region"},
                                                       {"random_effects", "correlated"}});
  for (std::size_t j = 0; j < 5; ++j)
    CHECK_CLOSE(estimates(sampled)[j], estimates(top)[j], 0.3 * errors(top)[j]);
  CHECK_CLOSE(errors(sampled), errors(top), 0, 0.15);
  const Table spread = top.table("random_effects");
  for (std::size_t k = 0; k < 3; ++k)
    CHECK_CLOSE(sampled.table("posterior").numbers("estimate")[5 + k],
                spread.numbers("estimate")[k], 0.6 * spread.numbers("se")[k]);
  for (const char* column : {"incidence_effect", "latency_effect"})
    CHECK_CLOSE(sampled.table("regions").numbers(column), top.table("clusters").numbers(column),
                0.08, 0.06);
  const Table patient = table_of({{"arm", {1}}, {"region", {3}}});
  for (const char* conditional : {"false", "true"}) {
    const Settings question{{"times", "1, 3"}, {"conditional", conditional}};
    CHECK_CLOSE(predict(sampled, patient, question).numbers("estimate"),
                predict(top, patient, question).numbers("estimate"), 0.012);
  }
}

TEST_CASE("regions borrow from their neighbours, even those with no patients") {
  constexpr int kRegions = 40;
  Numbers effects;
  Texts regions;
  Texts neighbours;
  for (int r = 0; r < kRegions; ++r) {
    effects.push_back(1.2 * std::sin(2 * std::numbers::pi * r / kRegions));
    for (const int step : {1, kRegions - 1}) {
      regions.push_back(std::to_string(r));
      neighbours.push_back(std::to_string((r + step) % kRegions));
    }
  }
  Numbers seen = effects;
  seen[10] = std::nan("");
  const Columns data = patients_in(seen, Numbers(kRegions, 0), 30);
  for (const char* latency : {"cox", "pspline"}) {
    const Model model = fit_on(borders_of(regions, neighbours), data, {{"latency_model", latency}});
    const Table table = Model::load_from_text(model.save_to_text()).table("regions");
    CHECK_EQ(table.numbers("n")[10], 0);
    CHECK_CLOSE(table.numbers("incidence_effect"), effects, 0.65);
    CHECK_CLOSE(table.numbers("latency_effect"), Numbers(kRegions, 0), 0.25);
    int covered = 0;
    for (std::size_t r = 0; r < kRegions; ++r) {
      const double cure = (logistic(-0.6 - effects[r]) + logistic(0.2 - effects[r])) / 2;
      covered += table.numbers("lower")[r] < cure && cure < table.numbers("upper")[r] ? 1 : 0;
    }
    CHECK_GE(covered, 36);
    const Numbers in_one =
        predict(model, table_of({{"arm", {0, 1}}, {"region", {30, 30}}}), {{"conditional", "true"}})
            .numbers("estimate");
    CHECK_CLOSE(table.numbers("cure")[30], (in_one[0] + in_one[1]) / 2, 0.01);
    CHECK_NE(model.plot("regions", table_of(data)).find("Cure rate"), std::string::npos);
  }
}

TEST_CASE("faults in a map are named") {
  const Columns data = patients_in({0, 0, 0}, {0, 0, 0}, 20);
  CHECK_REFUSED(fit_on(borders_of({"0", "1", "1", "2"}, {"1", "0", "2", ""}), data), "asymmetric",
                "row 3", "\"1\" lists \"2\"");
  CHECK_REFUSED(fit_on(borders_of({"0", "1", "2"}, {"1", "0", "7"}), data), "asymmetric", "row 3",
                "\"7\"");
  CHECK_REFUSED(fit_on(borders_of({"0", "1", "2"}, {"1", "0", "2"}), data), "row 3",
                "own neighbour");
  CHECK_REFUSED(fit_on(borders_of({"0", "1"}, {"1", "0"}), data), "\"region\"", "row 41",
                "\"2\" is unknown");
  CHECK_REFUSED(fit_on(borders_of({"0", "1"}, {"1", "0"}), patients_in({0}, {0}, 30)),
                "single cluster");
  CHECK_REFUSED(fit_on(borders_of({"0", "1"}, {"1", "0"}), data, {{"method", "mle"}}), "neighbours",
                "mcmc");
  CHECK_EQ(fit_on(Table::parse_csv("region,neighbour\n00,01\n01,00\n02,\n2A,\n"), data)
               .table("regions")
               .text("region", 1),
           "01");
  CHECK_REFUSED(fit_on(Table::parse_csv("region,neighbour\n1.1,\n1.10,\n"), data), "decimal point",
                "letter");
  CHECK_REFUSED(fit(table_of(data), kSpatial), "cluster", "neighbours");
}
