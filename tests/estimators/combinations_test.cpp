// Tries every pair of a model and a feature, and holds the manual's table to the result.
#include <fstream>
#include <sstream>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

using Named = std::vector<std::pair<std::string, Settings>>;

const Named kKinds{
    {"Cox mixture", {}},
    {"Cox, no cure", {{"structure", "none"}, {"incidence", "1"}}},
    {"Promotion time", {{"structure", "nonmixture"}}},
    {"Odds, frailty, PH-PO", {{"latency_model", "proportional_odds"}}},
    {"Parametric", {{"latency_model", "weibull"}}},
    {"Monotone spline", {{"latency_model", "monotone_spline"}}},
    {"AFT", {{"latency_model", "aft_rank"}}},
    {"Kernel", {{"incidence_model", "kernel"}}},
    {"Learner, Cox", {{"incidence_model", "spline"}}},
    {"Learner, parametric", {{"incidence_model", "spline"}, {"latency_model", "weibull"}}},
    {"Neural mixture", {{"latency_model", "network"}}},
    {"P-spline", {{"latency_model", "pspline"}, {"method", "laplace"}}},
    {"Parametric, sampled", {{"latency_model", "weibull"}, {"method", "mcmc"}}}};

const Named kRowShapes{
    {"`entry`, start-stop rows", {{"entry", "entry"}, {"id", "id"}}},
    {"`time_upper`", {{"time_upper", "upper"}}},
    {"`expected_hazard`", {{"expected_hazard", "rate"}}},
    {"`strata`", {{"strata", "arm"}}},
    {"`ties` efron", {{"ties", "efron"}}},
    {"`tail` last_event", {{"tail", "last_event"}}},
    {"`tail` exponential, weibull", {{"tail", "weibull"}}},
    {"`cluster`, no bootstrap", {{"cluster", "id"}}},
    {"`correlation` exchangeable", {{"cluster", "id"}, {"correlation", "exchangeable"}}},
    {"`bootstrap`", {{"bootstrap", "2"}}},
    {"`start`", {{"start", "latency:age = 0.1"}}},
    {"`fixed`", {{"fixed", "latency:age = 0.1"}}}};

const Named kMethods{{"Selection", {{"penalty", "lasso"}}},
                     {"`penalty` firth", {{"penalty", "firth"}}},
                     {"`method` two_step", {{"method", "two_step"}}},
                     {"`external`", {{"external", source_path("tests/data/external.csv")}}}};

/// Any failure but the refusal of an option fails the test.
bool combines(const Table& data, const Settings& settings) {
  try {
    return statistic(fit(data, both_parts("age") + settings), "converged") != 0;
  } catch (const plateau::Error& refusal) {
    INFO(refusal.what());
    CHECK(std::string(refusal.what()).starts_with("Option "));
    return false;
  }
}

std::string markdown_of(const Table& data, const Named& rows, const Named& columns) {
  std::string head = "| |";
  std::string rule = "|---|";
  for (const auto& [name, settings] : columns) {
    head += " " + name + " |";
    rule += "---|";
  }
  std::string text = head + "\n" + rule + "\n";
  for (const auto& [name, feature] : rows) {
    text += "| " + name + " |";
    for (const auto& [kind, settings] : columns) {
      INFO(name, " with ", kind);
      const bool clashes = settings.contains("method") && feature.contains("method");
      text += !clashes && combines(data, settings + feature) ? " yes |" : " |";
    }
    text += "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("a method is refused by an estimator that has its own") {
  for (const Settings& other : std::vector<Settings>{{{"incidence_model", "kernel"}},
                                                     {{"incidence_model", "spline"}},
                                                     {{"latency_model", "network"}}})
    CHECK_REFUSED(
        fit(awkward("00"), other + Settings{{"incidence", "age"}, {"method", "two_step"}}),
        "method");
}

TEST_CASE("the manual's table of combinations is what the library does") {
  Columns columns = Truth{}.simulate(150, 1);
  for (std::size_t row = 0; row < 150; ++row) {
    const double time = columns["time"][row];
    for (const auto& [name, value] :
         std::map<std::string, double>{{"id", static_cast<double>(row)},
                                       {"entry", row % 3 == 0 ? time / 9 : 0},
                                       {"upper", 1.2 * time},
                                       {"rate", 0.001}})
      columns[name].push_back(value);
  }
  const Table data = table_of(columns);
  Named features = kRowShapes;
  features.insert(features.end(), kMethods.begin(), kMethods.end());
  std::ostringstream page;
  page << std::ifstream(source_path("docs/combinations.md")).rdbuf();
  for (const std::string& table :
       {markdown_of(data, features, kKinds),
        markdown_of(data, {kRowShapes.begin() + 3, kRowShapes.begin() + 7},
                    {kRowShapes[0], kMethods[0], kMethods[1], kMethods[2], kMethods[3]})}) {
    CHECK_MESSAGE(page.str().find(table) != std::string::npos,
                  "docs/combinations.md should hold:\n", table);
  }
}
