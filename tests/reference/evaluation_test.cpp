#include <algorithm>

#include "helpers/reference.hpp"

using namespace testing;

namespace {

double first_of(const Table& table, const std::string& metric) {
  const Texts names = table.texts("metric");
  return table.numbers(
      "estimate")[static_cast<std::size_t>(std::ranges::find(names, metric) - names.begin())];
}

/// The outcomes of the rows that a case names, such as "all" or "TRT = 0".
Table rows_of(const ReferenceCase& reference, const std::string& rows) {
  const Table data = reference.data();
  const Settings settings = reference.settings();
  const std::size_t space = rows.find(' ');
  const Numbers keys =
      rows == "all" ? Numbers(data.row_count()) : data.numbers(rows.substr(0, space));
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (rows == "all" || keys[row] == std::stod(rows.substr(space + 3))) kept.push_back(row);
  }
  return table_of(select_rows(
      {{"time", data.numbers(settings.at("time"))}, {"event", data.numbers(settings.at("event"))}},
      kept));
}

}  // namespace

TEST_CASE("the metrics cases") {
  for (const ReferenceCase& reference : reference_cases("metrics_*")) {
    const Table data = reference.data();
    const Model model = fit(data, reference.settings());
    const double tolerance = reference.tolerance("metric_abs");
    for (const char* name : {"k_index", "auc", "c_index"})
      CHECK_CLOSE(first_of(model.evaluate(data), name), reference.expected()[name].number(),
                  tolerance);
    for (const Document& at : reference.expected()["predictions"].items()) {
      CHECK_CLOSE(
          first_of(model.evaluate(data, {{"times", comma_list({at["time"].number()})}}), "brier"),
          at["brier"].number(), tolerance);
    }
    CHECK_CLOSE(
        first_of(fit(data, reference.settings() + both_parts("TRT")).evaluate(data), "k_index"),
        reference.expected()["k_index_TRT_only_model"].number(), tolerance);
  }
}

TEST_CASE("the cases of tests for follow-up and for cure") {
  for (const ReferenceCase& reference : reference_cases("tests_*")) {
    for (const Document& expected : reference.expected()["tests"].items()) {
      const Table data = rows_of(reference, expected["rows"].text());
      const Table found = plateau::analyse("follow_up", data);
      CHECK_CLOSE(found.numbers("plateau")[0], expected["kaplan_meier_plateau"].number(), 1e-11);
      CHECK_EQ(found.numbers("maller_zhou_events")[0], expected["maller_zhou"]["N"].number());
      CHECK_CLOSE(found.numbers("maller_zhou_p")[0], expected["maller_zhou"]["alpha_n"].number(), 0,
                  reference.tolerance("alpha_n_rel"));
      for (const Document& test : expected["likelihood_ratio"].items()) {
        const Table check =
            plateau::analyse("receus", data, {{"latency_models", test["latency"].text()}});
        CHECK_CLOSE(check.numbers("cure")[0], test["cure_fraction"].number(),
                    reference.tolerance("cure_fraction_abs"));
        CHECK_CLOSE(check.numbers("p_no_cure")[0], test["p_value"].number(), 0,
                    reference.tolerance("p_value_rel"));
      }
    }
  }
}

TEST_CASE("the bootstrap's standard errors on e1684") {
  for (const ReferenceCase& reference : reference_cases("smcure_e1684_ph_logit*")) {
    const Settings settings = reference.settings();
    const Model model =
        fit(reference.data(),
            settings + Settings{{"bootstrap", "1000"}, {"stratify", settings.at("event")}});
    Numbers expected;
    for (const Document& entry : reference.expected()["bootstrap"]["se"].items())
      expected.push_back(entry["independent_1000"].number());
    CHECK_CLOSE(errors(model), expected, 0, reference.tolerance("bootstrap_se_rel"));
    CHECK_CLOSE(statistic(model, "bootstrap_diverged"), 17, 12);
  }
}
