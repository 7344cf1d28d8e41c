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
  std::vector<Specimen> all;
  for (const FamilyMember& member : family_members()) all.push_back({member});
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
