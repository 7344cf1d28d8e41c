#include "helpers/reference.hpp"

#include <fnmatch.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "model/json.hpp"
#include "support/text.hpp"

namespace testing {
namespace {

std::string formula_of(const Document& terms) {
  std::string formula = "1";
  for (const std::string& term : terms.texts()) {
    if (term != "(Intercept)") formula += " + " + term;
  }
  return formula;
}

}  // namespace

Table reference_data(const std::string& file) {
  return Table::read_csv(source_path("../shared/reference/data/" + file));
}

Table ReferenceCase::data() const { return reference_data(file["data"].text()); }

Settings ReferenceCase::settings() const {
  Settings result{{"incidence", formula_of(file["incidence"])},
                  {"latency", formula_of(file["latency"])}};
  const Settings options{{"status", "event"}, {"start", "entry"},      {"stop", "time"},
                         {"left", "time"},    {"right", "time_upper"}, {"covariate", "incidence"}};
  for (const auto& [role, column] : file["columns"].fields())
    result[options.contains(role) ? options.at(role) : role] = column.text();
  return result;
}

std::vector<ReferenceCase> reference_cases(const std::string& pattern) {
  const std::string folder = source_path("../shared/reference/cases");
  if (!std::filesystem::exists(folder)) {
    std::cout << "SKIPPED: the reference cases are not in " << folder << '\n';
    return {};
  }
  std::vector<ReferenceCase> cases;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().stem().string();
    if (fnmatch(pattern.c_str(), name.c_str(), 0) != 0) continue;
    std::ostringstream text;
    text << std::ifstream(entry.path()).rdbuf();
    cases.push_back({name, plateau::parse_json(text.str())});
  }
  REQUIRE_FALSE(cases.empty());
  return cases;
}

Table patient_of(const Document& covariates) {
  Table patient;
  for (const auto& [name, value] : covariates.fields()) {
    if (std::holds_alternative<double>(value.value())) {
      patient.add_numbers(name, {value.number()});
    } else {
      patient.add_text(name, {value.text()});
    }
  }
  return patient;
}

std::string as_start(const Model& model) {
  const Table table = model.table("coefficients");
  std::string list;
  for (std::size_t row = 0; row < table.numbers("estimate").size(); ++row)
    list += plateau::concat(table.text("part", row), ":", table.text("term", row), " = ",
                            table.numbers("estimate")[row], ", ");
  return list;
}

std::string comma_list(const Numbers& values) {
  std::string list;
  for (const double value : values) list += plateau::concat(list.empty() ? "" : ",", value);
  return list;
}

}  // namespace testing
