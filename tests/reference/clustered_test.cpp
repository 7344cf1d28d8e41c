// Marginal models and random effects.
#include <cmath>

#include "helpers/reference.hpp"

using namespace testing;

namespace {

bool names(const ReferenceCase& known, const char* part) {
  return known.name.find(part) != std::string::npos;
}

}  // namespace

TEST_CASE("marginal models match geecure") {
  for (const ReferenceCase& known : reference_cases("geecure_*")) {
    INFO(known.name);
    Settings settings = known.settings() +
                        Settings{{"cluster", "cluster"},
                                 {"latency_model", names(known, "weibull") ? "weibull_ph" : "cox"}};
    if (names(known, "exchangeable"))
      settings =
          settings + Settings{{"correlation", "exchangeable"},
                              {"equations", names(known, "offset") ? "geecure2" : "geecure"}};
    if (names(known, "tonsil")) {
      CHECK_REFUSED(fit(known.data(), settings), "6 clusters", "7 parameters");
      settings["cluster"] = "";
    }
    const Model model = fit(known.data(), settings);
    for (const Document& row : known.expected()["coefficients"].items()) {
      INFO(name_of(row));
      CHECK_CLOSE(row["term"].text() == "shape" ? std::exp(coefficient(model, "baseline:log_shape"))
                                                : coefficient(model, name_of(row)),
                  row["estimate"].number(), known.tolerance("estimate_abs"));
      if (names(known, "weibull_independence") && row["term"].text() != "shape")
        CHECK_CLOSE(coefficient(model, name_of(row), "se"), row["se"].number(), 0, 0.02);
    }
    for (const std::string part : {"incidence", "latency"}) {
      if (names(known, "exchangeable"))
        CHECK_CLOSE(statistic(model, part + "_correlation"),
                    known.expected()["correlation_" + part].number(),
                    known.tolerance("correlation_abs"));
    }
  }
}

TEST_CASE("random effects reach the maximum of intcure's likelihood") {
  for (const ReferenceCase& known : reference_cases("intcure_*")) {
    INFO(known.name);
    const Model model =
        fit(known.data(), known.settings() + Settings{{"cluster", "cluster"},
                                                      {"latency_model", "weibull_ph"},
                                                      {"random_effects", known.name.substr(8)}});
    CHECK_CLOSE(statistic(model, "loglik"), known.expected()["loglik"].number(),
                known.tolerance("loglik_abs"));
    const Table variances = model.table("random_effects");
    std::map<std::string, Numbers> found;
    for (std::size_t k = 0; k < variances.numbers("se").size(); ++k) {
      const std::string term = variances.text("term", k);
      const double value = variances.numbers("estimate")[k];
      const double error = variances.numbers("se")[k];
      if (term == "correlation") {
        found["random:atanh_correlation"] = {std::atanh(value), error / (1 - value * value)};
      } else {
        found["random:log_sd_" + term.substr(0, term.find('_'))] = {std::log(value), error / value};
      }
    }
    for (const Document& row : known.expected()["coefficients"].items()) {
      const std::string name =
          row["term"].text() == "log_rate" ? "latency:(Intercept)" : name_of(row);
      INFO(name);
      const Numbers ours = found.contains(name)
                               ? found[name]
                               : Numbers{coefficient(model, name), coefficient(model, name, "se")};
      CHECK_CLOSE(ours[0], row["estimate"].number(), known.tolerance("estimate_abs"));
      CHECK_CLOSE(ours[1], row["se"].number(), 0, known.tolerance("se_rel"));
    }
  }
}
