// What every model promises. The models are read from the option records, so a new one is covered.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "helpers/fits.hpp"
#include "support/text.hpp"

using namespace testing;

namespace {

constexpr std::size_t kRows = 1200;

Texts choices_of(const std::string& option) {
  const Table all = plateau::describe_options();
  const Texts names = all.texts("name");
  return plateau::split_list(all.texts(
      "choices")[static_cast<std::size_t>(std::ranges::find(names, option) - names.begin())]);
}

/// Each latency with each structure, the links taken in turn; and Cox's with every link.
std::vector<Settings> registered_models() {
  const Texts links = choices_of("link");
  std::vector<Settings> models;
  for (const std::string& latency : choices_of("latency_model")) {
    for (const std::string& structure : choices_of("structure")) {
      Settings model{
          {"latency_model", latency}, {"structure", structure}, {"latency", "arm + age"}};
      if (structure == "none") {
        models.push_back(model);
        continue;
      }
      model["incidence"] = "arm + ns(age, 2)";
      for (std::size_t k = 0; k < (latency == "cox" ? links.size() : 1); ++k) {
        model["link"] = links[models.size() % links.size()];
        models.push_back(model);
      }
    }
  }
  return models;
}

/// Every prediction that the model does not refuse by name: estimates, then limits.
Numbers answers(const Model& model, const Table& patients, double unit = 1,
                const Settings& more = {}) {
  Numbers all;
  for (const std::string& quantity : choices_of("quantity")) {
    if (quantity == "auto" || quantity.ends_with("_predictor")) continue;
    Settings question = more + Settings{{"quantity", quantity},
                                        {"survived", plateau::concat(0.3 * unit)},
                                        {"times", plateau::concat(0.7 * unit, ",", 2 * unit)}};
    while (true) {
      try {
        const Table result = predict(model, patients, question);
        const bool is_time = quantity.find("quantile") != std::string::npos ||
                             quantity.find("rmst") != std::string::npos;
        for (const char* column : {"estimate", "lower", "upper"}) {
          for (const double value : result.numbers(column))
            all.push_back(is_time ? value / unit : value);
        }
        break;
      } catch (const plateau::Error& refusal) {
        const std::string message = refusal.what();
        REQUIRE_EQ(refusal.status(), PLATEAU_ERROR_OPTION);
        if (message.starts_with("Quantity " + quantity)) break;
        REQUIRE_EQ(question.erase(message.substr(7, message.find(' ', 7) - 7)),
                   1);  // "Option times..."
      }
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

void check_same_fit(const Model& one, const Model& other, const Table& patients) {
  CHECK_CLOSE(statistic(one, "bic"), statistic(other, "bic"), 1e-6);
  CHECK_CLOSE(answers(one, patients), answers(other, patients), 1e-6, 1e-6);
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
  check_same_fit(fit(table_of(weighted), settings + Settings{{"weight", "w"}}),
                 fit(table_of(select_rows(data, repeated)), settings), table_of(patients));

  const auto in_other_units = [](Columns columns) {
    for (double& time : columns["time"]) time *= 365.25;
    for (double& age : columns["age"]) age = 1e6 * age + 5e7;
    return table_of(columns);
  };
  CHECK_CLOSE(answers(fit(in_other_units(data), settings), in_other_units(patients), 365.25),
              answers(model, table_of(patients)), 1e-6, 1e-6);
  check_same_fit(fit(table_of(data), settings + Settings{{"simd", "false"}}), model,
                 table_of(patients));
}

}  // namespace

TEST_CASE("every registered model keeps the contract") {
  const Columns data = Truth{}.simulate(kRows, 11);
  const Columns patients = select_rows(data, {0, 1, 2});
  int fitted = 0;
  for (const Settings& settings : registered_models()) {
    INFO(settings.at("latency_model"), " ", settings.at("structure"), " ",
         settings.contains("link") ? settings.at("link") : "");
    if (wrong_error([&] { fit(table_of(data), settings); },
                    {"Option ", settings.at("latency_model")})
            .empty())
      continue;
    ++fitted;
    const Model model = fit(table_of(data), settings + Settings{{"threads", "1"}});
    const Numbers expected = answers(model, table_of(patients));
    check_shape(model, table_of(select_rows(patients, {0})), settings.at("structure") != "none");

    const Model loaded = Model::load_from_text(model.save_to_text());
    CHECK_EQ(loaded.save_to_text(), model.save_to_text());
    CHECK_EQ(loaded.summary("json"), model.summary("json"));
    CHECK_CLOSE(answers(loaded, table_of(patients)), expected, 0);

    CHECK_EQ(fit(table_of(data), settings + Settings{{"threads", "5"}}).save_to_text(),
             model.save_to_text());
    const Settings question{{"times", "1"}};
    const Table batch = predict(model, table_of(data), question + Settings{{"threads", "3"}});
    const Table alone = predict(model, table_of(select_rows(data, {kRows - 1})), question);
    for (const char* column : {"estimate", "lower"})
      CHECK_CLOSE(alone.numbers(column)[0], batch.numbers(column).back(), 0);

    check_invariances(settings, model, data, patients);
  }
  CHECK_GE(fitted, 5);
}
