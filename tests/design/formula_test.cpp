#include <array>
#include <cmath>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

Table trial() {
  Columns data = Truth{}.simulate(300, 5);
  Texts sites;
  for (std::size_t i = 0; i < 300; ++i) {
    data["size"].push_back(std::exp(std::sin(static_cast<double>(i))));
    data["grade"].push_back(std::array{2, 10, 1}[i % 3]);
    data["dose (mg)"].push_back(static_cast<double>(i % 7));
    sites.emplace_back(std::array{"north", "South", "east"}[i / 4 % 3]);
  }
  Table table = table_of(data);
  table.add_text("site", sites);
  return table;
}

std::string terms(const std::string& formula, const Settings& more = {}) {
  std::string names;
  for (const std::string& term :
       fit(trial(), more + Settings{{"incidence", formula}}).table("coefficients").texts("term")) {
    names += (names.empty() ? "" : " | ") + term;
  }
  return names;
}

Table with_text(const Texts& cycle) {
  Texts cells;
  for (std::size_t i = 0; i < 300; ++i) cells.push_back(cycle[i % cycle.size()]);
  Table table = trial();
  table.add_text("x", cells);
  return table;
}

}  // namespace

TEST_CASE("formulas expand as in R, in the order written") {
  CHECK_EQ(terms("~ age + arm"), "(Intercept) | age | arm");
  CHECK_EQ(terms("arm * site"),
           "(Intercept) | arm | sitenorth | siteSouth | arm:sitenorth | arm:siteSouth");
  CHECK_EQ(terms("age:site"), "(Intercept) | age:siteeast | age:sitenorth | age:siteSouth");
  CHECK_EQ(terms("0 + site"), "siteeast | sitenorth | siteSouth");
  CHECK_EQ(terms("(arm + age + size)^2 - arm:size - 1"), "arm | age | size | arm:age | age:size");
  CHECK_EQ(terms("factor(grade)"), "(Intercept) | factor(grade)2 | factor(grade)10");
  CHECK_EQ(terms("site + factor(grade)", {{"reference", "site=South, grade=10"}}),
           "(Intercept) | siteeast | sitenorth | factor(grade)1 | factor(grade)2");
  CHECK_EQ(terms("log2(size)+`dose (mg)`+age^2+I(age>-1e-1)"),
           "(Intercept) | log2(size) | dose (mg) | age^2 | I(age > -1e-1)");
  CHECK_EQ(terms("ns(age, df=2)"), "(Intercept) | ns(age, df = 2)1 | ns(age, df = 2)2");
  CHECK_EQ(terms(". - site - grade"), "(Intercept) | age | arm | dose (mg) | size");
  CHECK_EQ(terms("AGE"), "(Intercept) | AGE");
}

TEST_CASE("a computed term equals the same column computed beforehand") {
  Table data = trial();
  Numbers computed;
  for (const double size : data.numbers("size"))
    computed.push_back(-size * size + std::sqrt(size) / 2 - std::log2(size + 1));
  data.add_numbers("computed", computed);
  CHECK_CLOSE(estimates(fit(data, both_parts("I(-size^2 + sqrt(size) / 2 - log2(size + 1))"))),
              estimates(fit(data, both_parts("computed"))), 1e-12);
}

TEST_CASE("a malformed formula says where and what to do") {
  CHECK_REFUSED(terms("arm +"), "incidence", "at its end", "column name");
  CHECK_REFUSED(terms("time ~ arm"), "right-hand side");
  CHECK_REFUSED(terms("dose mg"), "back quotes");
  CHECK_REFUSED(terms("poly(age, 2)"), "poly", "not available");
  CHECK_REFUSED(terms("agee"), "no column \"agee\"", "nearest name is \"age\"");
  CHECK_REFUSED(terms("log(arm)"), "Row ", "log(arm) is -inf", "\"arm\" is 0");
  CHECK_REFUSED(terms("log(site)"), "\"site\", row 1", "number");
  CHECK_REFUSED(terms("ns(arm, 4)"), "two knots");
  CHECK_REFUSED(terms("site", {{"reference", "site=west"}}), "west", "east, north, South");
  CHECK_REFUSED(terms("age", {{"reference", "age=1"}}), "not a factor");
}

TEST_CASE("a formula past a limit is refused") {
  CHECK_REFUSED(terms(std::string(100'000, '(')), "limit of 32");
  std::string crossed = "a0";
  std::string long_sum = "I(age";
  for (int i = 1; i < 5000; ++i) {
    crossed += "*a" + std::to_string(i);
    long_sum += "+1";
  }
  CHECK_REFUSED(terms(crossed), "limit of 2000");
  CHECK_REFUSED(terms(long_sum + ")"), "limit of 200");
  CHECK_REFUSED(terms("factor(age):factor(size)"), "limit of 2000");
}

TEST_CASE("numbers gone wrong never become a factor") {
  const Settings settings{{"incidence", "x"}};
  CHECK_REFUSED(fit(with_text({"1", "2", "3", "unknown"}), settings), "\"x\", row 4", "unknown",
                "factor(x)");
  CHECK_REFUSED(fit(with_text({"500", "1,000", "2,500"}), settings), "row 2", "thousands");
  CHECK_REFUSED(fit(with_text({"Male", "male", "Female"}), settings), "row 2", "letter case");
  Texts with_units;
  for (int years = 30; years < 80; ++years) with_units.push_back(std::to_string(years) + " y");
  CHECK_REFUSED(fit(with_text(with_units), settings), "row 1", "30 y");
  CHECK_EQ(estimates(fit(with_text({"40-49", "50-59", "60+"}), settings)).size(), 3);
}

TEST_CASE("a level scores alike whether its file is read as numbers or as text") {
  const Model model =
      fit(with_text({"01", "2", "3a"}), {{"incidence", "factor(x) + factor(grade)"}});
  const Table mixed = predict(model, Table::parse_csv("x,grade\n01,10\n3a,none\n"));
  const Table numeric = predict(model, Table::parse_csv("x,grade\n01,10\n2,3\n"));
  CHECK_CLOSE(numeric.numbers("estimate"), mixed.numbers("estimate"), 0);
  CHECK_EQ(mixed.texts("status"), Texts{"ok", "unknown_level"});
}
