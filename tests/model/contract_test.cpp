// What every model promises. The models are read from the option records, so a new one is covered.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "helpers/specimens.hpp"
#include "support/text.hpp"

using namespace testing;

namespace {

constexpr std::size_t kRows = 1200;
const Settings kMethodNeeded{{"pspline", "laplace"}, {"aft_dirichlet", "mcmc"}};

bool is_neural(const Settings& settings) {
  return settings.at("latency_model") == "network" ||
         settings.at("latency_model") == "disentangled";
}

bool is_learnt(const Settings& settings) {
  return is_neural(settings) ||
         (settings.contains("incidence_model") && settings.at("incidence_model") != "kernel");
}

bool is_sampled(const Settings& settings) {
  return settings.contains("method") && settings.at("method") == "mcmc";
}

/// Each latency with each structure, the links taken in turn; and Cox's with every link.
std::vector<Settings> registered_latencies() {
  const Texts links = choices_of("link");
  std::vector<Settings> models;
  for (const std::string& latency : choices_of("latency_model")) {
    for (const std::string& structure : choices_of("structure")) {
      Settings model{
          {"latency_model", latency}, {"structure", structure}, {"latency", "arm + age"}};
      if (kMethodNeeded.contains(latency)) model["method"] = kMethodNeeded.at(latency);
      if (structure == "none") {
        models.push_back(model);
        continue;
      }
      model["incidence"] = is_neural(model) ? "arm + age" : "arm + ns(age, 2)";
      for (std::size_t k = 0; k < (latency == "cox" ? links.size() : 1); ++k) {
        model["link"] = links[is_neural(model) ? 0 : models.size() % links.size()];
        models.push_back(model);
      }
    }
  }
  return models;
}

/// Those, and the other ways of fitting.
std::vector<Settings> registered_models() {
  std::vector<Settings> models = registered_latencies();
  const Settings base{{"latency_model", "cox"},
                      {"structure", "mixture"},
                      {"incidence", "arm + age"},
                      {"latency", "arm + age"}};
  const Settings weibull = base + Settings{{"latency_model", "weibull"}};
  for (const char* option : {"tail", "ties", "method", "penalty"}) {
    for (const std::string& value : choices_of(option)) {
      if (value == choices_of(option)[0]) continue;
      for (const Settings& latency : {base, weibull})
        models.push_back(latency + Settings{{option, value}});
    }
  }
  for (const std::string& learner : choices_of("incidence_model")) {
    if (learner == "linear" || learner == "kernel") continue;
    for (const Settings& latency : {base, weibull})
      models.push_back(latency +
                       Settings{{"incidence_model", learner}, {"allow_patient_data", "true"}});
  }
  for (const Settings& more : std::vector<Settings>{
           {{"structure", "nonmixture"}, {"latency", "1"}},
           {{"structure", "nonmixture"}, {"latency", "1"}, {"incidence_model", "network"}},
           {{"incidence_model", "tree"}, {"bootstrap", "30"}},
           {{"strata", "arm"}, {"latency", "age"}},
           {{"entry", "entry"}},
           {{"cluster", "centre"}},
           {{"cluster", "centre"}, {"correlation", "exchangeable"}},
           {{"cluster", "centre"}, {"latency_model", "weibull"}, {"random_effects", "correlated"}},
           {{"incidence_model", "kernel"},
            {"incidence", "age"},
            {"latency", "age"},
            {"allow_patient_data", "true"}},
           {{"latency_model", "aft_rank"}, {"bootstrap", "30"}},
           {{"method", "mcmc"}, {"latency_model", "weibull_ph"}, {"structure", "nonmixture"}},
           {{"method", "mcmc"}, {"latency_model", "monotone_spline"}},
           {{"method", "mcmc"},
            {"cluster", "district"},
            {"neighbours", source_path("tests/data/neighbours.csv")}},
           {{"external", source_path("tests/data/external.csv")}}}) {
    models.push_back(base + more);
  }
  for (Settings& model : models) {
    if (is_sampled(model))
      model.insert({{"chains", "2"}, {"chain_length", "30"}, {"warm_up", "100"}});
  }
  return models;
}

/// Draws fall on rows, so another order of them gives other draws.
bool resamples(const Settings& settings) {
  return settings.contains("bootstrap") || settings.contains("external") ||
         settings.contains("random_effects") || is_learnt(settings) || is_sampled(settings);
}

/// With two latency predictors and no intercept, zero is part of the model.
bool keeps_origin(const Settings& settings) {
  return settings.at("latency_model") == "gamma_frailty" || settings.at("latency_model") == "ph_po";
}

int time_dimension(const std::string& quantity) {
  const auto names = [&](const char* part) { return quantity.find(part) != std::string::npos; };
  if (names("quantile") || names("rmst") || names("mean") || names("time_to")) return 1;
  return (names("hazard") && !names("cumulative")) || names("density") ? -1 : 0;
}

/// Every prediction that the model does not refuse by name: estimates, then limits.
Numbers answers(const Model& model, const Table& patients, double unit = 1) {
  Numbers all;
  for (const std::string& quantity : choices_of("quantity")) {
    if (quantity == "auto" || quantity == "life_years" || quantity.ends_with("_predictor"))
      continue;
    const Settings question = answerable(model, patients,
                                         {{"quantity", quantity},
                                          {"survived", plateau::concat(0.3 * unit)},
                                          {"horizon", plateau::concat(5 * unit)},
                                          {"times", plateau::concat(0.7 * unit, ",", 2 * unit)}});
    if (question.empty()) continue;
    const Table result = predict(model, patients, question);
    for (const char* column : {"estimate", "lower", "upper"}) {
      for (const double value : result.numbers(column))
        all.push_back(value / std::pow(unit, time_dimension(quantity)));
    }
  }
  return all;
}

void check_shape(const Model& model, const Table& patient, bool has_cure) {
  const Table result =
      predict(model, patient, {{"times", "0, 1e-9, 0.01, 0.3, 1, 2, 4, 9, 30, 1e3, 1e6, 1e100"}});
  const Numbers survival = result.numbers("estimate");
  const double cure = has_cure ? predict(model, patient).numbers("estimate")[0] : 0;
  CHECK_EQ(survival.front(), 1);
  CHECK(std::ranges::is_sorted(survival, std::greater()));
  CHECK_GE(survival.back(), cure);
  const Numbers uncured =
      predict(model, patient, {{"quantity", "uncured_survival"}, {"times", "1e100"}})
          .numbers("estimate");
  if (uncured[0] < 1e-9) CHECK_CLOSE(survival.back(), cure, 1e-9);  // a proper latency
  CHECK_EQ(result.texts("status").back() != "ok", true);
  for (std::size_t i = 0; i < survival.size(); ++i) {
    CHECK_FALSE(result.numbers("lower")[i] > survival[i]);
    CHECK_FALSE(result.numbers("upper")[i] < survival[i]);
  }
}

/// On a ridge or a bound there is no one point to agree on, only the curve and its likelihood.
bool is_interior(const Model& model) {
  return !warns(model, "not_identified") && !warns(model, "at_bound");
}

/// Each metric has a value or a reason, a saved model gives the same, and a right model is
/// calibrated.
void check_evaluation(const Model& model, const Model& loaded, const Table& data) {
  const Table metrics = model.evaluate(data);
  CHECK_EQ(loaded.evaluate(data).format("csv"), metrics.format("csv"));
  const Numbers values = metrics.numbers("estimate");
  for (std::size_t row = 0; row < values.size(); ++row) {
    CHECK_EQ(std::isnan(values[row]), !metrics.text("note", row).empty());
    if (metrics.text("metric", row) == "observed_expected" && !std::isnan(values[row])) {
      CHECK_CLOSE(values[row], 1, 3 * metrics.numbers("se")[row]);
    }
  }
}

void check_same_answers(const Model& one, const Table& its_patients, double unit,
                        const Model& other, const Table& patients) {
  if (is_interior(other)) {
    CHECK_CLOSE(answers(one, its_patients, unit), answers(other, patients), 1e-6, 1e-6);
  } else {
    CHECK_CLOSE(predict(one, its_patients, {{"times", plateau::concat(unit)}}).numbers("estimate"),
                predict(other, patients, {{"times", "1"}}).numbers("estimate"), 1e-4);
  }
}

void check_same_fit(const Model& one, const Model& other, const Table& patients) {
  CHECK_CLOSE(statistic(one, "bic"), statistic(other, "bic"), is_interior(other) ? 1e-6 : 1e-3);
  check_same_answers(one, patients, 1, other, patients);
}

/// Outcomes from the model's own family, so that it has a maximum to find.
Columns data_for(const Settings& settings) {
  Columns data = Truth{}.simulate(kRows, 11);
  for (const Specimen& specimen : specimens()) {
    const std::string& latency = settings.at("latency_model");
    if (specimen.family !=
        (latency == "aft_rank" && settings.at("structure") == "none" ? "weibull" : latency))
      continue;
    const bool has_cure = settings.at("structure") != "none" || specimen.family == "latent_spline";
    const Table outcomes =
        (has_cure ? specimen.model("mixture", "cure = 0.45") : specimen.model("none"))
            .simulate(table_of(data), {{"follow_up", "15"}, {"accrual", "12"}});
    for (const char* column : {"time", "event"}) data[column] = outcomes.numbers(column);
  }
  for (std::size_t row = 0; row < kRows; ++row) {
    data["entry"].push_back(row % 3 == 0 ? data["time"][row] / 20 : 0);
    data["centre"].push_back(static_cast<double>(row % 61));
    data["district"].push_back(static_cast<double>(row % 4));
  }
  return data;
}

void check_invariances(const Settings& settings, const Model& model, const Columns& data,
                       const Columns& patients) {
  std::vector<std::size_t> reversed(kRows);
  std::iota(reversed.rbegin(), reversed.rend(), std::size_t{0});
  check_same_fit(fit(table_of(select_rows(data, reversed)), settings), model, table_of(patients));

  Columns weighted = data;
  std::vector<std::size_t> repeated;
  for (std::size_t row = 0; row < kRows; ++row) {
    weighted["w"].push_back(static_cast<double>(row % 4));
    repeated.insert(repeated.end(), row % 4, row);
  }
  if (!settings.contains("correlation"))  // there a weight counts whole clusters
    check_same_fit(fit(table_of(weighted), settings + Settings{{"weight", "w"}}),
                   fit(table_of(select_rows(data, repeated)), settings), table_of(patients));

  const auto in_other_units = [&](Columns columns) {
    for (const char* name : {"time", "entry"}) {
      for (double& time : columns[name]) time *= 365.25;
    }
    for (double& age : columns["age"]) age = 1e6 * age + (keeps_origin(settings) ? 0 : 5e7);
    return table_of(columns);
  };
  check_same_answers(fit(in_other_units(data), settings), in_other_units(patients), 365.25, model,
                     table_of(patients));
  check_same_fit(fit(table_of(data), settings + Settings{{"simd", "false"}}), model,
                 table_of(patients));
}

}  // namespace

TEST_CASE("every registered model keeps the contract") {
  int fitted = 0;
  int interior = 0;
  for (const Settings& settings : registered_models()) {
    std::string name;
    for (const auto& [option, value] : settings)
      name.append(option).append(" ").append(value).append("; ");
    INFO(name);
    const Columns data = data_for(settings);
    const Columns patients = select_rows(data, {0, 1, 2});
    if (wrong_error([&] { fit(table_of(data), settings); },
                    {"Option ", settings.at("latency_model")})
            .empty())
      continue;
    ++fitted;
    const Model model = fit(table_of(data), settings + Settings{{"threads", "1"}});
    interior += is_interior(model) ? 1 : 0;
    const Numbers expected = answers(model, table_of(patients));
    check_shape(model, table_of(select_rows(patients, {0})), settings.at("structure") != "none");

    const Model loaded = Model::load_from_text(model.save_to_text());
    CHECK_EQ(loaded.save_to_text(), model.save_to_text());
    CHECK_EQ(loaded.summary("json"), model.summary("json"));
    CHECK_CLOSE(answers(loaded, table_of(patients)), expected, 0);
    check_evaluation(model, loaded, table_of(data));

    CHECK_EQ(fit(table_of(data), settings + Settings{{"threads", "5"}}).save_to_text(),
             model.save_to_text());
    const Settings question{{"times", "1"}};
    const Table batch = predict(model, table_of(data), question + Settings{{"threads", "3"}});
    const Table alone = predict(model, table_of(select_rows(data, {kRows - 1})), question);
    for (const char* column : {"estimate", "lower"})
      CHECK_CLOSE(alone.numbers(column)[0], batch.numbers(column).back(), 0);

    if (!resamples(settings)) check_invariances(settings, model, data, patients);
  }
  CHECK_GE(fitted, 137);
  CHECK_GE(interior, 128);
}
