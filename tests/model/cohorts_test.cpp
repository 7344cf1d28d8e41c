#include <cmath>
#include <numeric>

#include "helpers/specimens.hpp"

using namespace testing;

namespace {

Model weibull(const std::string& structure = "mixture") {
  return fit(awkward("00"), both_parts("arm + age") +
                                Settings{{"latency_model", "weibull"}, {"structure", structure}});
}

/// The delta method by finite differences, through the public interface.
double numerical_error(const Model& model, const Table& patients, const Settings& question) {
  const Table root = model.table("cholesky");
  const Texts columns = root.column_names();
  double variance = 0;
  for (std::size_t j = 3; j < columns.size(); ++j) {
    const auto moved = [&](double by) {
      Numbers values = estimates(model);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] += by * root.numbers(columns[j])[i];
      return predict(model.with_coefficients(values), patients, question).numbers("estimate")[0];
    };
    variance += std::pow((moved(1e-3) - moved(-1e-3)) / 2e-3, 2);
  }
  return std::sqrt(variance);
}

}  // namespace

TEST_CASE(
    "every quantity's interval has the delta method's width, for a row, a contrast and a cohort") {
  const Table patients = Table::parse_csv("arm,age,time,event\n0,50,2,0\n1,70,1,0\n1,60,3,0\n");
  const Table life_table = Table::parse_csv("age,rate\n0,0.002\n60,0.02\n80,0.1\n");
  int checked = 0;
  for (const std::string structure : {"mixture", "nonmixture"}) {
    const Model fitted = weibull(structure);
    const Model relative = Model::fit(
        awkward("00"), options_of(both_parts("arm + age") + Settings{{"latency_model", "weibull"},
                                                                     {"structure", structure},
                                                                     {"time_unit", "years"},
                                                                     {"rate_unit", "per_year"}})
                           .set_table("life_table", life_table));
    for (const std::string& quantity : choices_of("quantity")) {
      const Model& model = quantity == "posterior_uncured" ? fitted : relative;
      for (const Settings& view : {Settings{}, Settings{{"contrast", "difference"}},
                                   Settings{{"by", "arm"}, {"contrast", "ratio"}}}) {
        INFO(structure, " ", quantity, " ", view.size());
        if (quantity.starts_with("expected")) continue;
        // So narrow an interval is as wide on any scale.
        const Settings question = answerable(model, patients,
                                             view + Settings{{"quantity", quantity},
                                                             {"times", "2"},
                                                             {"survived", "1"},
                                                             {"level", "0.01"}});
        if (question.empty()) continue;
        const Table found = predict(model, patients, question);
        CHECK_CLOSE((found.numbers("upper")[0] - found.numbers("lower")[0]) / (2 * 0.01253347),
                    numerical_error(model, patients, question), 1e-7, 1e-3);
        ++checked;
      }
    }
  }
  CHECK_GE(checked, 160);
}

TEST_CASE("a cohort's curves are those of its members taken together") {
  const Table data = awkward("00");
  for (const Model& model : {weibull(), fit(data, both_parts("arm + age"))}) {
    const Numbers each = predict(model, data, {{"times", "2"}}).numbers("estimate");
    CHECK_CLOSE(predict(model, data, {{"times", "2"}, {"average", "true"}}).numbers("estimate")[0],
                std::reduce(each.begin(), each.end()) / 240, 1e-14);
    CHECK_CLOSE(predict(model, data, {{"average", "true"}}).numbers("estimate"),
                model.table("cure_fraction").numbers("estimate"), 1e-12);
  }
  const auto mean = [&](const char* quantity, const char* times) {
    return predict(weibull(), data, {{"quantity", quantity}, {"times", times}, {"average", "true"}})
        .numbers("estimate");
  };
  const Numbers around = mean("survival", "1.9999, 2.0001");
  CHECK_CLOSE(mean("hazard", "2")[0], std::log(around[0] / around[1]) / 2e-4, 1e-8);
  CHECK_CLOSE(mean("survival", "2")[0],
              mean("cure", "")[0] + mean("uncured", "")[0] * mean("uncured_survival", "2")[0],
              1e-14);
  CHECK_REFUSED(mean("quantile", ""), "cannot be averaged");

  const Table by_arm =
      predict(weibull(), awkward("04"), {{"by", "arm"}, {"contrast", "difference"}});
  CHECK_EQ(by_arm.texts("group"), Texts{"1 - 0"});
  CHECK_GT(by_arm.numbers("dropped")[0], 0);
}
