// Reruns Tables 1 to 4 of Omer, Mustafa, Ali and Abd Rahman, "Non-Mixture Cure Model Estimation in
// Bladder Cancer Patients", and sets each AIC beside the printed one. As in the paper, the 340 rows
// are treated as independent.
#include <array>
#include <cstdio>
#include <plateau/plateau.hpp>

namespace {

struct Row {
  int table;
  const char* family;
  double printed_aic;
};

constexpr std::array<Row, 16> kPaper{{{1, "ewe", 1197.211},
                                      {1, "eee", 1197.489},
                                      {1, "ere", 1197.514},
                                      {1, "we", 1197.541},
                                      {1, "ee", 1195.791},
                                      {1, "re", 1226.276},
                                      {2, "ewe", 1197.356},
                                      {2, "eee", 1200.579},
                                      {2, "ere", 1204.275},
                                      {2, "we", 1200.389},
                                      {2, "ee", 1198.502},
                                      {2, "re", 1300.960},
                                      {3, "ee", 1191.921},
                                      {3, "frechet", 1193.983},
                                      {3, "gmw", 1194.323},
                                      {4, "ee", 1193.894}}};

/// Table 2 has no cure. Table 3 puts treatment in the incidence, and Table 4 in the latency too.
plateau::Model fit(const plateau::Table& data, const Row& row) {
  return plateau::Model::fit(data, {{"time", "stop"},
                                    {"latency_model", row.family},
                                    {"structure", row.table == 2 ? "none" : "nonmixture"},
                                    {"incidence", row.table >= 3 ? "rx" : "1"},
                                    {"latency", row.table == 4 ? "rx" : "1"}});
}

}  // namespace

int main(int argc, char** argv) try {
  const plateau::Table data = plateau::Table::read_csv(argc > 1 ? argv[1] : "examples/bladder.csv");
  int at_least_as_good = 0;
  int unbounded = 0;
  std::puts("Table  Model    Printed AIC   Our AIC");
  for (const Row& row : kPaper) {
    const plateau::Table statistics = fit(data, row).table("statistics");
    const double aic = statistics.numbers("aic")[0];
    const bool finite = statistics.texts("optimum")[0] == "interior";
    std::printf("%5d  %-8s %11.3f %9.3f%s\n", row.table, row.family, row.printed_aic, aic,
                finite ? "" : "  no finite maximum");
    at_least_as_good += aic < row.printed_aic + 0.0005 ? 1 : 0;  // to the printed digits
    unbounded += finite ? 0 : 1;
  }
  std::printf("\n%d of 16 match or beat the printed AIC; %d have no finite maximum.\n",
              at_least_as_good, unbounded);

  plateau::Table arms;
  arms.add_numbers("rx", {2, 1});
  std::printf("\nTable 4's cure probability on placebo over that on thiotepa:\n%s",
              fit(data, kPaper.back()).predict(arms, {{"contrast", "ratio"}}).format().c_str());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
