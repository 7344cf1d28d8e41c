// Kernel estimators, presmoothing, and borrowing from external survival probabilities.
#include <cmath>

#include "estimators/external/biases.hpp"
#include "helpers/reference.hpp"
#include "numerics/curvature.hpp"

using namespace testing;

namespace {

Model fit_kernel_at(const ReferenceCase& known, const Numbers& at, const Settings& more) {
  const Settings settings = known.settings();
  return fit(known.data(), more + Settings{{"event", "status"},
                                           {"incidence_model", "kernel"},
                                           {"incidence", settings.at("incidence")},
                                           {"bandwidth_at", comma_list(at)}});
}

Numbers chosen_bandwidths(const ReferenceCase& known, const std::string& rule) {
  return fit_kernel_at(known, known.expected()["x0"].numbers(), {{"bandwidth_rule", rule}})
      .table("bandwidths")
      .numbers("bandwidth");
}

Table external_table(const Document& values) {
  Texts subgroups;
  Columns columns;
  for (const Document& value : values.items()) {
    subgroups.push_back(value["subgroup"].text());
    for (const char* name : {"time", "survival"}) columns[name].push_back(value[name].number());
  }
  Table table = table_of(columns);
  table.add_text("subgroup", subgroups);
  return table;
}

/// The correction, from the case's own covariance. That is of the discrepancies times their shares.
Numbers corrected_as_listed(const Document& expected, double price) {
  const Numbers shares = expected["subgroup_fraction"].numbers();
  Numbers discrepancies = expected["discrepancy"].numbers();
  plateau::Matrix covariance(6, 6);
  const auto listed = [&](std::size_t i, std::size_t j) {
    return expected["n_times_bootstrap_covariance"].items()[i].numbers()[j] / 300;
  };
  for (std::size_t j = 0; j < 6; ++j) {
    discrepancies[j] /= shares[j];
    for (std::size_t i = 0; i < 6; ++i)
      covariance(i, j) = listed(4 + i, 4 + j) / (shares[i] * shares[j]);
  }
  const plateau::Matrix precision = plateau::generalised_inverse(covariance);
  plateau::add_scaled(discrepancies, -1, plateau::find_biases(precision, discrepancies, price));
  const Numbers pulls = plateau::multiplied(precision, discrepancies);
  Numbers corrected;
  for (const Document& row : expected["internal_only"].items()) {
    double& estimate = corrected.emplace_back(row["estimate"].number());
    for (std::size_t k = 0; k < 6; ++k)
      estimate -= listed(corrected.size() - 1, 4 + k) / shares[k] * pulls[k];
  }
  return corrected;
}

}  // namespace

TEST_CASE("Beran's survival, cure probability and latency match at given bandwidths") {
  for (const ReferenceCase& known : reference_cases("npcure_fixed_*")) {
    Columns points;
    for (const Document& point : known.expected()["points"].items()) {
      for (const char* name : {"x0", "h"}) points[name].push_back(point[name].number());
    }
    const Model model =
        fit_kernel_at(known, points["x0"], {{"bandwidth", comma_list(points["h"])}});
    const std::string times = comma_list(known.expected()["times"].numbers());
    for (const Document& point : known.expected()["points"].items()) {
      const Table patient = table_of({{known.settings().at("incidence"), {point["x0"].number()}}});
      const double tolerance = known.tolerance("abs");
      CHECK_CLOSE(predict(model, patient).numbers("estimate")[0],
                  point["cure_probability"].number(), tolerance);
      CHECK_CLOSE(predict(model, patient, {{"times", times}}).numbers("estimate"),
                  point["survival"].numbers(), tolerance);
      CHECK_CLOSE(predict(model, patient, {{"quantity", "uncured_survival"}, {"times", times}})
                      .numbers("estimate"),
                  point["latency"].numbers(), tolerance);
    }
  }
}

TEST_CASE("the interval of a kernel cure probability is the bootstrap's") {
  for (const ReferenceCase& known : reference_cases("npcure_cure_interval")) {
    const Numbers at = known.expected()["x0"].numbers();
    const Table cure =
        predict(fit_kernel_at(known, at, {{"bandwidth", "0.8"}}), table_of({{"x", at}}));
    CHECK_CLOSE(cure.numbers("estimate"), known.expected()["cure_probability"].numbers(),
                known.tolerance("estimate_abs"));
    for (const char* limit : {"lower", "upper"})
      CHECK_CLOSE(cure.numbers(limit), known.expected()[limit].numbers(),
                  known.tolerance("limit_abs"));
  }
}

TEST_CASE("bandwidths are chosen from the same grid and pilot, to the same place") {
  for (const ReferenceCase& known : reference_cases("npcure_bandwidth_cure")) {
    const Document& expected = known.expected();
    const Table table = fit_kernel_at(known, expected["x0"].numbers(), {}).table("bandwidths");
    const Numbers found = table.numbers("bandwidth");
    const double tolerance = known.tolerance("pilot_and_grid_abs");
    CHECK_CLOSE(table.numbers("least_tried")[0], expected["grid_min"].number(), tolerance);
    CHECK_CLOSE(table.numbers("greatest_tried")[0], expected["grid_max"].number(), tolerance);
    CHECK_CLOSE(table.numbers("pilot"), expected["pilot_bandwidth"].numbers(), tolerance);
    for (std::size_t k = 0; k < found.size(); ++k) {
      CHECK_GE(found[k], 0.8 * expected["h_min"].numbers()[k]);
      CHECK_LE(found[k], 1.25 * expected["h_max"].numbers()[k]);
    }
  }
  for (const ReferenceCase& known : reference_cases("npcure_bandwidth_cv")) {
    CHECK_CLOSE(chosen_bandwidths(known, "cross_validation"),
                known.expected()["h_with_distribution_function"].numbers(), 0,
                known.tolerance("h_rel"));
  }
}

TEST_CASE(
    "latency bandwidths match the peer's once it gives each patient their own cure probability") {
  // npcure 0.1-5 computes those in order of the covariate but uses them in order of time, and the
  // case's 1.62, 1.27 and 1.23 come from that. These are its values with the order put right.
  for (const ReferenceCase& known : reference_cases("npcure_bandwidth_latency")) {
    CHECK_CLOSE(chosen_bandwidths(known, "latency"), {1.25, 1.561, 1.271}, 0, 0.08);
  }
}

TEST_CASE("the test of a covariate's effect on cure matches") {
  for (const ReferenceCase& known : reference_cases("npcure_covariate_test_*")) {
    for (const Document& test : known.expected()["tests"].items()) {
      const std::string& name = test["covariate"].text();
      INFO(name);
      const Table found = plateau::analyse(
          "covariate_test", known.data(),
          options_of({{"event", "status"},
                      {"bootstrap", "4999"},
                      {"variables",
                       test["treated_as"].text() == "nominal" ? "factor(" + name + ")" : name}}));
      for (const auto& [ours, theirs] :
           Settings{{"cramer_von_mises", "cvm"}, {"kolmogorov_smirnov", "ks"}}) {
        CHECK_CLOSE(found.numbers(ours)[0], test[theirs].number(), 0,
                    known.tolerance("statistic_rel"));
        CHECK_CLOSE(found.numbers(ours + "_p")[0], test[theirs + "_p"].number(),
                    known.tolerance("p_abs"));
      }
    }
  }
}

TEST_CASE("the two-step estimator matches its authors'") {
  for (const ReferenceCase& known : reference_cases("presmoothing_*")) {
    const Document& expected = known.expected();
    std::string start;
    for (std::size_t j = 0; j < 4; ++j)
      start += name_of(expected["coefficients"].items()[j]) + " = " +
               comma_list({expected["initial_incidence"].numbers()[j]}) + ", ";
    const Model model = fit(
        known.data(),
        known.settings() + Settings{{"method", "two_step"},
                                    {"start", start},
                                    {"bandwidth", comma_list({expected["bandwidth"].number()})}});
    CHECK_CLOSE(statistic(model, "presmoothed_cure"),
                expected["mean_cure_probability_step1"].number(), known.tolerance("estimate_abs"));
    for (const Document& row : expected["coefficients"].items())
      CHECK_CLOSE(coefficient(model, name_of(row)), row["estimate"].number(),
                  known.tolerance("estimate_abs"));
  }
}

TEST_CASE("borrowing matches, and discounts just the values that are wrong") {
  for (const ReferenceCase& known : reference_cases("cureauxsp_*")) {
    INFO(known.name);
    const Document& expected = known.expected();
    const bool trusted = !expected.has("bias");
    plateau::Options options =
        options_of(known.settings() + Settings{{"trust_external", trusted ? "true" : "false"}});
    const Model model = Model::fit(
        known.data(), options.set_table("external", external_table(expected["auxiliary"])));
    const Numbers listed = corrected_as_listed(expected, trusted ? HUGE_VAL : std::log(300));
    for (std::size_t j = 0; j < listed.size(); ++j) {
      const Document& row = expected["coefficients"].items()[j];
      CHECK_CLOSE(listed[j], row["estimate"].number(),
                  known.tolerance("estimate_abs_given_listed_covariance"));
      CHECK_CLOSE(estimates(model)[j], row["estimate"].number(),
                  known.tolerance("estimate_abs_own_bootstrap"));
      CHECK_CLOSE(errors(model)[j], row["se"].number(), 0, known.tolerance("se_rel"));
    }
    const Table table = model.table("external");
    for (std::size_t k = 0; k < 6; ++k) {
      CHECK_CLOSE((table.numbers("own_survival")[k] - table.numbers("survival")[k]) *
                      table.numbers("patients")[k] / 300,
                  expected["discrepancy"].numbers()[k], known.tolerance("discrepancy_abs"));
      CHECK_EQ(table.numbers("bias")[k] != 0, !trusted && k >= 4);
    }
    CHECK_EQ(statistic(model, "agreement_p") > 0.05, trusted);
  }
}
