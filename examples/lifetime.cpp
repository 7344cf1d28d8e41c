// Extrapolates a colon cancer trial over the patients' lifetimes. The cure model describes deaths
// beyond those of the general population, and a life table supplies the rest.
#include <iostream>
#include <plateau/plateau.hpp>
#include <string>

namespace {

plateau::Options trial_options(const std::string& folder) {
  return {{"incidence", "arm"},
          {"time_unit", "days"},
          {"life_table", folder + "/us_life_table_1990.csv"},
          {"rate_unit", "per_day"}};
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string folder = argc > 1 ? argv[1] : "examples";
  const plateau::Table trial = plateau::Table::read_csv(folder + "/colon.csv");

  const plateau::Table ranking = plateau::compare(trial, trial_options(folder));
  const std::string best = ranking.texts("latency_model")[0];
  const std::string structure = ranking.texts("structure")[0];
  std::cout << "Best of " << ranking.row_count() << " models by AIC: " << best << ", " << structure
            << "\n\n";

  const plateau::Model model = plateau::Model::fit(
      trial, trial_options(folder).set("latency_model", best).set("structure", structure));
  std::cout << model.summary();

  std::cout << "\nSurvival from all causes after 5, 10, 20 and 40 years:\n"
            << model.predict(trial, {{"by", "arm"}, {"times", "1826, 3652, 7305, 14610"}}).format();

  plateau::Options life_years{{"by", "arm"}, {"quantity", "life_years"}, {"discount", "0.035"}};
  std::cout << "\nLife-years, discounted at 3.5%:\n" << model.predict(trial, life_years).format();
  std::cout << "\nGained by treatment:\n"
            << model.predict(trial, life_years.set("contrast", "difference")).format();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
