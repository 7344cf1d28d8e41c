#include <cmath>

#include "helpers/trials.hpp"

using namespace testing;

namespace {

/// Each arm's true survival at times 1 and 2, with `error` added to the last.
Table true_survivals(double error) {
  Columns values{{"time", {1, 1, 2, 2}}, {"survival", {0, 0, 0, error}}};
  for (std::size_t k = 0; k < 4; ++k) {
    for (int step = -50; step <= 50; ++step) {
      const double age = step / 10.0;
      values["survival"][k] +=
          Truth{}.survival(static_cast<double>(k % 2), age, values["time"][k]) *
          std::exp(-age * age / 2) / std::sqrt(200 * M_PI);
    }
  }
  Table table = table_of(values);
  table.add_text("subgroup",
                 {"arm = 0", "arm == 1", "arm < 1 & age > -99", "arm != 0 AND age <= 99"});
  return table;
}

Model borrow(const Table& data, const Table& external, const Settings& more = {}) {
  plateau::Options options = options_of(both_parts("arm + age") + more);
  return Model::fit(data, options.set_table("external", external));
}

}  // namespace

TEST_CASE("borrowing cuts the error, discounts a wrong value, and keeps its intervals honest") {
  constexpr int kTrials = 40;
  const Table external = true_survivals(-0.15);
  Recovery recovery({0.5, -0.8, 0.5, -0.4, 0.3, Truth{}.survival(0, 0, 1.5)});
  std::array<double, 2> squared_errors{};
  Numbers discounted(4);
  for (uint64_t seed = 1; seed <= kTrials; ++seed) {
    const Table data = table_of(Truth{}.simulate(300, seed));
    const Model model = borrow(data, external);
    recovery.add({model.table("coefficients"),
                  predict(model, table_of({{"arm", {0}}, {"age", {0}}}), {{"times", "1.5"}})});
    squared_errors[0] += std::pow(estimates(model)[0] - 0.5, 2);
    squared_errors[1] += std::pow(estimates(fit(data, both_parts("arm + age")))[0] - 0.5, 2);
    for (std::size_t k = 0; k < 4; ++k)
      discounted[k] += model.table("external").numbers("discounted")[k] / kTrials;
  }
  CHECK_LT(squared_errors[0], 0.6 * squared_errors[1]);
  CHECK_CLOSE(discounted, {0, 0, 0, 1}, 0.2);
  CHECK_CLOSE(recovery.coverages(), recovery.nominal(), 0.1);
}

TEST_CASE("exact values are reproduced, and those of a tiny study count for nothing") {
  const Table data = table_of(Truth{}.simulate(2'000, 1));
  const Table external = true_survivals(0);
  for (const std::string latency : {"cox", "weibull"}) {
    const Settings settings{{"latency_model", latency}, {"trust_external", "true"}};
    const Model plain = fit(data, both_parts("arm + age") + Settings{{"latency_model", latency}});
    CHECK_CLOSE(estimates(borrow(data, external, settings + Settings{{"external_size", "1"}})),
                estimates(plain), 0.02);
    // Two studies of one size halve the variance of what both estimate.
    CHECK_CLOSE(errors(borrow(data, external, settings + Settings{{"external_size", "2000"}}))[0],
                errors(plain)[0] / std::sqrt(2), 0, 0.12);
    const Table means =
        predict(borrow(data, external, settings), data, {{"by", "arm"}, {"times", "1"}});
    const bool control_first = means.text("group", 0) == "0";
    CHECK_CLOSE(means.numbers("estimate"),
                {external.numbers("survival")[control_first ? 0 : 1],
                 external.numbers("survival")[control_first ? 1 : 0]},
                0.005);
  }
}

TEST_CASE("a faulty external table is named by its row") {
  const auto with = [](const std::string& subgroup, double time, double survival) {
    Table table = table_of({{"time", {1, time}}, {"survival", {0.8, survival}}});
    table.add_text("subgroup", {"", subgroup});
    return borrow(awkward("00"), table);
  };
  CHECK_REFUSED(with("arm = 1", 2, 65), "survival", "row 2", "percentage");
  CHECK_REFUSED(with("arm = 1", 730, 0.5), "Row 2", "unit of time");
  CHECK_REFUSED(with("arm = 7", 2, 0.5), "row 2", "No patient");
  CHECK_REFUSED(with("40 < age < 60", 2, 0.5), "row 2", "not a condition");
  CHECK_REFUSED(with("stage = 2", 2, 0.5), "row 2", "stage");
}
