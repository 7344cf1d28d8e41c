// Transformation models, start-stop rows, selection, monotone splines and accelerated failure time.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "helpers/reference.hpp"

using namespace testing;

namespace {

void check_baseline(const Model& model, const Document& expected, const char* values,
                    double relative) {
  const Numbers times = model.table("baseline").numbers("time");
  const Numbers hazards = model.table("baseline").numbers("cumulative_hazard");
  Numbers found;
  for (const double time : expected["time"].numbers())
    found.push_back(hazards.at(static_cast<std::size_t>(
        std::ranges::lower_bound(times, time * (1 - 1e-9)) - times.begin())));
  CHECK_CLOSE(found, expected[values].numbers(), 0, relative);
}

/// The peer's theta is our latency, and its eta our log_hazard.
std::string transformation_name(const Document& row) {
  const std::string& term = row["term"].text();
  if (term.starts_with("eta:")) return "baseline:log_hazard:" + term.substr(4);
  return row["part"].text() + ":" + term.substr(term.find(':') + 1);
}

Settings transformation_settings(const ReferenceCase& known) {
  const std::string name = known.name.substr(std::string("nltm_melanoma_").size());
  const std::string all = name.ends_with("_size") ? "size" : "size + age55 + age65 + age99";
  const Settings cure{
      {"structure", "nonmixture"}, {"link", "cloglog"}, {"incidence", all}, {"tail", "last_event"}};
  const Settings none{{"structure", "none"}, {"latency", all}};
  const std::map<std::string, Settings> models{
      {"ph", none},
      {"po", none + Settings{{"latency_model", "proportional_odds"}}},
      {"gfm", none + Settings{{"latency_model", "gamma_frailty"}}},
      {"phpo", none + Settings{{"latency_model", "ph_po"}}},
      {"phc", cure},
      {"phphc", cure + Settings{{"latency", all}}},
      {"phpoc",
       cure + Settings{{"latency", all}, {"latency_model", "ph_po"}, {"ancillary", "hazard = 1"}}}};
  return models.at(name.substr(0, name.find('_'))) + Settings{{"event", "status"}};
}

Settings start_stop_settings(const ReferenceCase& known) {
  const Settings settings =
      known.settings() +
      Settings{{"incidence_row", known.name.find("rossi") != std::string::npos ? "mean" : "last"}};
  return known.name.ends_with("efron") ? settings + Settings{{"ties", "efron"}} : settings;
}

void check_estimates(const Model& model, const Document& coefficients, double incidence,
                     double latency) {
  for (const Document& row : coefficients.items()) {
    INFO(name_of(row));
    CHECK_CLOSE(coefficient(model, name_of(row)), row["estimate"].number(),
                row["part"].text() == "incidence" ? incidence : latency);
  }
}

/// Straight from its definition, pair by pair, for covariates x1 and x2 in both parts.
double kernel_objective(const Table& data, const Numbers& at, double bandwidth) {
  const Numbers event = data.numbers("status");
  const Numbers x1 = data.numbers("x1");
  const Numbers x2 = data.numbers("x2");
  Numbers residuals = data.numbers("time");
  for (std::size_t i = 0; i < event.size(); ++i)
    residuals[i] = std::log(residuals[i]) - at[3] * x1[i] - at[4] * x2[i];
  std::vector<std::size_t> order(event.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, [&](std::size_t i) { return residuals[i]; });
  Numbers curve(event.size());
  Numbers jumps(event.size());
  double survival = 1;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    jumps[order[rank]] = survival * event[order[rank]] / static_cast<double>(order.size() - rank);
    curve[order[rank]] = survival -= jumps[order[rank]];
  }
  double sum = 0;
  for (std::size_t i = 0; i < event.size(); ++i) {
    const double uncured = 1 / (1 + std::exp(-at[0] - at[1] * x1[i] - at[2] * x2[i]));
    double density = 0;
    for (std::size_t j = 0; j < event.size(); ++j)
      density += jumps[j] *
                 std::exp(-0.5 * std::pow((residuals[i] - residuals[j]) / bandwidth, 2)) /
                 (bandwidth * std::sqrt(2 * M_PI));
    sum += std::log(event[i] != 0 ? uncured * density / (1 - survival)
                                  : 1 - uncured + uncured * (curve[i] - survival) / (1 - survival));
  }
  return sum;
}

}  // namespace

TEST_CASE("all seven transformation models reach the independent maximum from default starts") {
  for (const ReferenceCase& known : reference_cases("nltm_*")) {
    INFO(known.name);
    const Document& expected = known.expected();
    const Model model = fit(known.data(), transformation_settings(known));
    const bool interior = known.file["optimum"].text() == "interior";
    const double gain = statistic(model, "loglik") - expected["loglik"].number();
    CHECK_LE(gain, known.tolerance(interior ? "loglik_abs" : "loglik_above"));
    CHECK_LE(-gain, known.tolerance(interior ? "loglik_abs" : "loglik_below"));
    CHECK_EQ(warns(model, "not_identified"), !interior);
    for (const Document& row : expected["coefficients"].items()) {
      const std::string name = transformation_name(row);
      INFO(name);
      if (!std::holds_alternative<double>(row["estimate"].value())) {
        CHECK(std::isnan(coefficient(model, name, "se")));
        continue;
      }
      CHECK_CLOSE(coefficient(model, name), row["estimate"].number(),
                  interior ? 1e-4 : known.tolerance("estimate_abs"));
      if (interior)
        CHECK_CLOSE(coefficient(model, name, "se"), row["se"].number(), 0,
                    known.tolerance("se_rel"));
    }
    for (const Document& row : expected["predictions"].items()) {
      CHECK_CLOSE(predict(model, patient_of(row["covariates"]),
                          {{"times", comma_list(row["time"].numbers())}})
                      .numbers("estimate"),
                  row["survival"].numbers(), known.tolerance("prediction_abs"));
    }
  }
}

TEST_CASE("start-stop rows match fully converged EM, with either rule for ties") {
  for (const ReferenceCase& known : reference_cases("penphcure_*")) {
    if (known.expected().has("lambda_latency")) continue;
    INFO(known.name);
    const Model model = fit(known.data(), start_stop_settings(known));
    CHECK_CLOSE(statistic(model, "loglik"), known.expected()["loglik"].number(),
                known.tolerance("loglik_abs"));
    check_estimates(model, known.expected()["coefficients"], known.tolerance("estimate_abs"),
                    known.tolerance("estimate_abs"));
    check_baseline(model, known.expected()["baseline"], "cumhaz", known.tolerance("cumhaz_rel"));
  }
}

TEST_CASE("the lasso and SCAD match, zero for zero") {
  for (const ReferenceCase& known : reference_cases("penphcure_*")) {
    const Document& expected = known.expected();
    if (!expected.has("lambda_latency")) continue;
    INFO(known.name);
    Settings settings =
        start_stop_settings(known) +
        Settings{{"penalty", known.name.substr(known.name.rfind('_') + 1)},
                 {"incidence_lambda", comma_list({expected["lambda_incidence"].number()})},
                 {"latency_lambda", comma_list({expected["lambda_latency"].number()})}};
    if (settings["penalty"] == "scad") {
      // SCAD has many maxima, and which one a start leads to depends on the algorithm. The default
      // start must find one as high as the case's, and a start a tenth away must find the case's.
      CHECK_GE(statistic(fit(known.data(), settings), "penalised_loglik"),
               expected["penalised_loglik"].number());
      for (const Document& row : expected["coefficients"].items())
        settings["start"] +=
            name_of(row) + " = " + comma_list({1.1 * row["estimate"].number()}) + ", ";
    }
    const Model model = fit(known.data(), settings);
    CHECK_CLOSE(statistic(model, "loglik"), expected["loglik"].number(),
                known.tolerance("loglik_abs"));
    CHECK_CLOSE(statistic(model, "penalised_loglik"), expected["penalised_loglik"].number(),
                known.tolerance("penalised_loglik_abs"));
    check_estimates(model, expected["coefficients"], known.tolerance("estimate_abs"),
                    known.tolerance("estimate_abs"));
    for (const Document& row : expected["coefficients"].items())
      CHECK_EQ(coefficient(model, name_of(row)) == 0, row["estimate"].number() == 0);
  }
}

TEST_CASE("the odds-rate model reaches the bounded maximum") {
  for (const ReferenceCase& known : reference_cases("gorcure_*")) {
    INFO(known.name);
    const Document& expected = known.expected();
    const Model model =
        fit(known.data(),
            known.settings() + Settings{{"latency_model", "monotone_spline"},
                                        {"odds_rate", known.name.substr(known.name.size() - 1)},
                                        {"knots", comma_list(expected["knots"].numbers())}});
    CHECK_CLOSE(statistic(model, "loglik"), expected["loglik"].number(),
                known.tolerance("loglik_abs"));
    CHECK_FALSE(warns(model, "not_identified"));
    check_estimates(model, expected["coefficients"], known.tolerance("estimate_abs"),
                    known.tolerance("estimate_abs"));
    for (const Document& row : expected["coefficients"].items())
      CHECK_CLOSE(coefficient(model, name_of(row), "se"), row["se"].number(), 0,
                  known.tolerance("se_rel"));
  }
}

TEST_CASE("the rank estimator matches EM with an exact rank step") {
  for (const char* pattern : {"rank_aft_*", "smcure_bmt_aft_*"}) {
    for (const ReferenceCase& known : reference_cases(pattern)) {
      INFO(known.name);
      check_estimates(fit(known.data(), known.settings() + Settings{{"latency_model", "aft_rank"}}),
                      known.expected()["coefficients"], known.tolerance("incidence_abs"),
                      known.tolerance("latency_abs"));
    }
  }
}

TEST_CASE("the kernel likelihood has the stated values, and climbs at least as high") {
  for (const ReferenceCase& known : reference_cases("kmcure_*")) {
    const Document& expected = known.expected();
    const Table data = known.data();
    const Model model = fit(data, known.settings() + Settings{{"latency_model", "aft_kernel"}});
    CHECK_CLOSE(statistic(model, "bandwidth"), expected["bandwidth"].number(),
                known.tolerance("bandwidth_abs"));
    CHECK_GE(statistic(model, "loglik"), expected["loglik"].number() - 0.05);
    check_estimates(model, expected["coefficients"], known.tolerance("incidence_abs"),
                    known.tolerance("latency_abs"));
    for (const Document& point : expected["objective_at"].items()) {
      CHECK_CLOSE(
          kernel_objective(data, point["parameters"].numbers(), statistic(model, "bandwidth")),
          point["loglik"].number(), known.tolerance("objective_at_abs"));
    }
    CHECK_CLOSE(kernel_objective(data, estimates(model), statistic(model, "bandwidth")),
                statistic(model, "loglik"), known.tolerance("objective_at_abs"));
  }
}
