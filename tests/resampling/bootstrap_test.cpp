#include <algorithm>
#include <cmath>

#include "helpers/fits.hpp"

using namespace testing;

namespace {

const Settings kBoth = both_parts("arm + age");

/// Each of 300 patients four times over, as a cluster.
Table clustered_copies() {
  std::vector<std::size_t> copies(1200);
  for (std::size_t i = 0; i < copies.size(); ++i) copies[i] = i % 300;
  Columns columns = select_rows(Truth().simulate(300, 3), copies);
  columns["family"].assign(copies.begin(), copies.end());
  return table_of(columns);
}

Numbers widths(const Table& predictions) {
  Numbers result = predictions.numbers("upper");
  std::ranges::transform(result, predictions.numbers("lower"), result.begin(), std::minus());
  return result;
}

}  // namespace

TEST_CASE("a replicate is the fit of the rows that it lists, which keep their strata") {
  Columns columns = Truth().simulate(200, 1);
  const Table data = table_of(columns);
  for (const char* family : {"cox", "weibull"}) {
    const Settings settings = kBoth + Settings{{"latency_model", family}};
    const Model model = fit(data, settings);
    const plateau::Options seventh{
        {"bootstrap", "1"}, {"first_replicate", "7"}, {"stratify", "arm"}};
    const Table drawn = model.analyse("bootstrap_rows", data, seventh);
    std::vector<std::size_t> rows;
    for (std::size_t k = 0; k < drawn.row_count(); ++k) {
      rows.insert(rows.end(), static_cast<std::size_t>(drawn.numbers("weight")[k]),
                  static_cast<std::size_t>(drawn.numbers("row")[k]) - 1);
    }
    const Columns sample = select_rows(columns, rows);
    CHECK_EQ(rows.size(), 200);
    CHECK_EQ(std::ranges::count(sample.at("arm"), 1.0), std::ranges::count(columns["arm"], 1.0));
    CHECK_CLOSE(model.analyse("bootstrap", data, seventh).numbers("latency:age")[0],
                coefficient(fit(table_of(sample), settings), "latency:age"), 1e-6);
  }
}

TEST_CASE("ranges merge, in any order and through CSV, into the result of one run on any threads") {
  const Table data = awkward("00");
  const Model whole = fit(data, kBoth + Settings{{"bootstrap", "90"}, {"threads", "3"}});
  Model merged = fit(data, kBoth);
  for (const char* first : {"51", "1", "21"}) {
    const Table range = merged.analyse(
        "bootstrap", data, {{"bootstrap", "40"}, {"first_replicate", first}, {"threads", "1"}});
    merged = Model::load_from_text(
        merged.with_replicates(Table::parse_csv(range.format("csv"))).save_to_text());
  }
  CHECK_EQ(merged.summary("json"), whole.summary("json"));
  CHECK_EQ(merged.table("replicates").format("csv"), whole.table("replicates").format("csv"));
  CHECK_NE(fit(data, kBoth + Settings{{"bootstrap", "90"}, {"seed", "2"}}).summary(),
           whole.summary());
  CHECK_REFUSED(fit(data, both_parts("arm")).with_replicates(whole.table("replicates")), "columns");
  CHECK_REFUSED(
      fit(data, kBoth + Settings{{"link", "probit"}}).with_replicates(whole.table("replicates")),
      "another fit");
  CHECK_REFUSED(whole.with_replicates(whole.analyse(
                    "bootstrap", data, {{"first_replicate", "91"}, {"stratify", "arm"}})),
                "differ in stratify");
  CHECK_REFUSED(whole.analyse("bootstrap", awkward("13")), "not the rows");
}

TEST_CASE(
    "with many patients the bootstrap agrees with the information, and whole weights act as "
    "copies") {
  Columns columns = Truth().simulate(400, 2);
  columns["count"].assign(400, 50);
  for (const char* family : {"cox", "weibull", "piecewise"}) {
    const Settings settings = kBoth + Settings{{"weight", "count"}, {"latency_model", family}};
    const Model analytic = fit(table_of(columns), settings);
    const Model resampled = fit(table_of(columns), settings + Settings{{"bootstrap", "600"}});
    CHECK_EQ(estimates(resampled), estimates(analytic));
    CHECK_CLOSE(errors(resampled), errors(analytic), 0, 0.25);
    CHECK_CLOSE(resampled.table("cure_fraction").numbers("lower"),
                analytic.table("cure_fraction").numbers("lower"), 0.002);
  }
}

TEST_CASE("percentile intervals cover the truth") {
  const Truth truth;
  const Numbers target{0.5, -0.8, 0.5, -0.4, 0.3};
  double covered = 0;
  constexpr int kTrials = 120;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Table table = fit(table_of(truth.simulate(300, static_cast<uint64_t>(trial))),
                            kBoth + Settings{{"bootstrap", "199"}})
                            .table("coefficients");
    for (std::size_t j = 0; j < target.size(); ++j)
      covered +=
          table.numbers("lower")[j] < target[j] && target[j] < table.numbers("upper")[j] ? 1 : 0;
  }
  CHECK_CLOSE(covered / (5 * kTrials), 0.95, 0.025);
}

TEST_CASE("a bootstrap of clusters sees through copies, in coefficients and in predictions") {
  const Table patient = table_of({{"arm", {1}}, {"age", {0.5}}});
  const Settings question{{"times", "0.5, 1, 2"}};
  for (const char* option : {"cluster", "id"}) {
    for (const char* family : {"cox", "weibull"}) {
      const Settings settings = kBoth + Settings{{"latency_model", family}};
      const Model once = fit(table_of(Truth().simulate(300, 3)), settings);
      const Model copied =
          fit(clustered_copies(), settings + Settings{{option, "family"}, {"bootstrap", "500"}});
      CHECK_CLOSE(errors(copied), errors(once), 0, 0.25);
      CHECK_CLOSE(widths(predict(Model::load_from_text(copied.save_to_text()), patient, question)),
                  widths(predict(once, patient, question)), 0, 0.2);
    }
  }
  CHECK(warns(fit(clustered_copies(), {{"id", "family"}}), "repeated_subjects"));
  CHECK_REFUSED(fit(clustered_copies(), kBoth + Settings{{"cluster", "arm"}, {"bootstrap", "9"}}),
                "too few for 5");
  CHECK_REFUSED(fit(clustered_copies(), {{"stratify", "family"}, {"bootstrap", "9"}}),
                "vary too little");
  CHECK_REFUSED(fit(clustered_copies(), {{"cluster", "family"}, {"ties", "efron"}}), "bootstrap");
  CHECK_REFUSED(fit(clustered_copies(), {{"stratify", "arm"}}), "stratify");
  CHECK_REFUSED(fit(awkward("00"), {{"cluster", "age"}, {"stratify", "arm"}, {"bootstrap", "9"}}),
                "row", "another stratum");
}

TEST_CASE("replicates that diverge or lack a level are counted, and a bootstrap always ends") {
  Table data = awkward("00");
  Texts site(240, "common");
  std::fill_n(site.begin(), 3, "rare");
  data.add_text("site", site);
  const Model model = fit(data, {{"incidence", "site"}, {"bootstrap", "400"}});
  const Texts statuses = model.table("replicates").texts("status");
  const auto lacking = static_cast<double>(std::ranges::count(statuses, "lacks_level"));
  CHECK_CLOSE(lacking, 400 * std::exp(-3), 14);
  CHECK_EQ(statistic(model, "bootstrap_failed"), lacking);
  CHECK_EQ(statistic(model, "bootstrap_diverged"), std::ranges::count(statuses, "diverged"));
  CHECK(warns(model, "bootstrap_losses", "lacked a level"));

  const Model tiny =
      fit(table_of({{"time", {1, 2, 3}}, {"event", {1, 0, 0}}}), {{"bootstrap", "30"}});
  CHECK_GT(statistic(tiny, "bootstrap_failed"), 0);
  CHECK(warns(tiny, "bootstrap_too_small"));
}
