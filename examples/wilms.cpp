// Fits a Cox mixture cure model to relapse after Wilms tumour, and predicts for three children.
#include <cstdio>
#include <plateau/plateau.hpp>

int main(int argc, char** argv) {
  try {
    const auto data = plateau::Table::read_csv(argc > 1 ? argv[1] : "examples/nwtco.csv");
    const auto model =
        plateau::Model::fit(data, {{"time", "edrel"},
                                   {"event", "rel"},
                                   {"incidence", "factor(histol) + factor(stage) + I(age / 12)"},
                                   {"latency", "factor(histol) + I(age / 12)"}});
    plateau::Table children;
    children.add_numbers("histol", {1, 1, 2})
        .add_numbers("stage", {1, 4, 4})
        .add_numbers("age", {24, 60, 60});
    const auto five_years = model.predict(children, {{"times", "1826"}});
    int child = 0;
    for (const double survival : five_years.numbers("estimate"))
      std::printf("child %d: %.12f\n", ++child, survival);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
