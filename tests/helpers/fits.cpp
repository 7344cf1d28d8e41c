#include "helpers/fits.hpp"

#include <cmath>
#include <filesystem>
#include <random>

namespace testing {

Settings operator+(const Settings& base, Settings more) {
  more.insert(base.begin(), base.end());
  return more;
}

Settings both_parts(const std::string& formula) {
  return {{"incidence", formula}, {"latency", formula}};
}

plateau::Options options_of(const Settings& settings) {
  plateau::Options options;
  for (const auto& [name, value] : settings) options.set(name, value);
  return options;
}

Model fit(const Table& data, const Settings& settings) {
  return plateau::Model::fit(data, options_of(settings));
}

Table predict(const Model& model, const Table& data, const Settings& settings) {
  return model.predict(data, options_of(settings));
}

double statistic(const Model& model, const std::string& name) {
  return model.table("statistics").numbers(name).at(0);
}

Numbers estimates(const Model& model) { return model.table("coefficients").numbers("estimate"); }
Numbers errors(const Model& model) { return model.table("coefficients").numbers("se"); }

double coefficient(const Model& model, const std::string& name, const std::string& column) {
  const Table table = model.table("coefficients");
  const Texts parts = table.texts("part");
  const Texts terms = table.texts("term");
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (parts[i] + ":" + terms[i] == name) return table.numbers(column)[i];
  }
  throw std::out_of_range("no coefficient " + name);
}

std::string warning_codes(const Model& model) {
  std::string codes;
  for (const std::string& code : model.table("warnings").texts("code")) {
    codes += (codes.empty() ? "" : " ") + code;
  }
  return codes;
}

bool warns(const Model& model, const std::string& code, const std::string& phrase) {
  const Texts codes = model.table("warnings").texts("code");
  const Texts messages = model.table("warnings").texts("message");
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] == code && messages[i].find(phrase) != std::string::npos) return true;
  }
  return false;
}

std::string source_path(const std::string& relative) { return PLATEAU_SOURCE_DIR "/" + relative; }

Table awkward(const std::string& number) {
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/data/awkward"))) {
    if (entry.path().filename().string().starts_with(number))
      return Table::read_csv(entry.path().string());
  }
  throw std::out_of_range("no awkward file " + number);
}

Table table_of(const Columns& columns) {
  Table table;
  for (const auto& [name, values] : columns) table.add_numbers(name, values);
  return table;
}

Columns select_rows(const Columns& columns, const std::vector<std::size_t>& rows) {
  Columns selected;
  for (const auto& [name, values] : columns) {
    Numbers& target = selected[name];
    for (const std::size_t row : rows) target.push_back(values[row]);
  }
  return selected;
}

double Truth::cure(double arm, double age) const {
  return 1 / (1 + std::exp(incidence[0] + incidence[1] * arm + incidence[2] * age));
}

double Truth::uncured_survival(double arm, double age, double time) const {
  return std::exp(-std::pow(time, shape) *
                  std::exp(log_hazard_ratios[0] * arm + log_hazard_ratios[1] * age));
}

double Truth::survival(double arm, double age, double time) const {
  return cure(arm, age) + (1 - cure(arm, age)) * uncured_survival(arm, age, time);
}

Columns Truth::simulate(std::size_t rows, uint64_t seed) const {
  std::mt19937_64 engine(seed);
  const auto uniform = [&] { return (static_cast<double>(engine() >> 11U) + 0.5) * 0x1p-53; };
  Numbers arms;
  Numbers ages;
  Numbers times;
  Numbers events;
  for (std::size_t i = 0; i < rows; ++i) {
    const double arm = arms.emplace_back(uniform() < 0.5 ? 0 : 1);
    const double radius = std::sqrt(-2 * std::log(uniform()));
    const double age = ages.emplace_back(radius * std::cos(2 * M_PI * uniform()));
    const double onset =
        std::pow(std::log(uniform()) / std::log(uncured_survival(arm, age, 1)), 1 / shape);
    const double last_seen = follow_up * uniform();
    const bool event = uniform() > cure(arm, age) && onset < last_seen;
    times.push_back(event ? onset : last_seen);
    events.push_back(event ? 1 : 0);
  }
  return {{"arm", arms}, {"age", ages}, {"time", times}, {"event", events}};
}

}  // namespace testing
