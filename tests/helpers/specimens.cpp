#include "helpers/specimens.hpp"

#include <algorithm>

#include "distributions/distribution.hpp"
#include "helpers/reference.hpp"
#include "support/text.hpp"

namespace testing {

Settings Specimen::settings(const std::string& structure, const std::string& incidence) const {
  return {{"latency_model", family},
          {"structure", structure},
          {"knots", knots},
          {"tail", family == "monotone_spline" && structure != "none" ? "zero" : ""},
          {"fixed", parameters + ", " + incidence}};
}

Model Specimen::model(const std::string& structure, const std::string& incidence) const {
  return Model::specify(Table(), options_of(settings(structure, incidence)));
}

std::vector<Specimen> specimens() {
  const std::string eta = "latency:(Intercept) = 0.2, ";
  std::vector<Specimen> all{
      {"exponential", eta},
      {"weibull", eta + "shape = 1.6"},
      {"weibull_ph", eta + "shape = 0.8"},
      {"lognormal", eta + "sigma = 0.7"},
      {"loglogistic", eta + "shape = 2.5"},
      {"gamma", eta + "shape = 1.8"},
      {"gengamma", eta + "sigma = 0.8, Q = 0.5"},
      {"genf", eta + "sigma = 0.5, Q = 0.5, P = 1.5"},
      {"gompertz", eta + "shape = 0.3"},
      {"frechet", eta + "shape = 2"},
      {"gmw", eta + "gamma = 0.6, lambda = 0.4, beta = 2"},
      {"ewe", eta + "lambda = 0.8, beta = 0.7, epsilon = 2"},
      {"eee", eta + "lambda = 0.5, epsilon = 2"},
      {"ere", eta + "lambda = 0.4, epsilon = 0.6"},
      {"we", eta + "lambda = 0.5, beta = 0.7"},
      {"ee", eta + "lambda = 0.4"},
      {"re", eta + "lambda = 0.4"},
      {"piecewise", eta + "log_ratio2 = -0.7, log_ratio3 = 0.3", "0.4, 1.2"},
      {"spline", eta + "s1 = 1.5, s2 = 0.03", "0.05, 0.8, 5"},
      {"latent_spline", "s2 = 0.1, s3 = 0.15", "0.05, 0.5, 2, 12"},
      {"monotone_spline", "c1 = 0.3, c2 = 0.8, c3 = 2.5, c4 = 15, c5 = 30", "0, 1, 3, 12"}};
  REQUIRE_EQ(all.size(), plateau::kFamilyNames.size());
  return all;
}

Texts choices_of(const std::string& option) {
  const Table all = plateau::describe_options();
  const Texts names = all.texts("name");
  return plateau::split_list(all.texts(
      "choices")[static_cast<std::size_t>(std::ranges::find(names, option) - names.begin())]);
}

Settings answerable(const Model& model, const Table& patients, Settings question) {
  while (true) {
    try {
      predict(model, patients, question);
      return question;
    } catch (const plateau::Error& refusal) {
      const std::string message = refusal.what();
      if (message.starts_with("Quantity " + question.at("quantity"))) return {};
      INFO(message);
      REQUIRE_EQ(question.erase(message.substr(7, message.find(' ', 7) - 7)),
                 1);  // "Option times ..."
    }
  }
}

Numbers curve(const Model& model, const std::string& quantity, const Numbers& times,
              const Settings& more) {
  const char* argument =
      quantity.ends_with("quantile") || quantity == "time_to_cure" ? "probabilities" : "times";
  return predict(model, table_of({{"row", {1}}}),
                 more + Settings{{"quantity", quantity}, {argument, comma_list(times)}})
      .numbers("estimate");
}

}  // namespace testing
