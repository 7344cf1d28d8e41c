#include <algorithm>
#include <cmath>

#include "helpers/specimens.hpp"

using namespace testing;

namespace {

double at(const Model& model, const std::string& quantity, double time) {
  return curve(model, quantity, {time})[0];
}

void check_consistent(const Model& model, const std::string& group) {
  for (const double time : {0.03, 0.7, 2.5}) {
    INFO(group, " at ", time);
    const double step = 1e-5 * time;
    const double survival = at(model, group + "survival", time);
    const double density =
        (at(model, group + "survival", time - step) - at(model, group + "survival", time + step)) /
        (2 * step);
    CHECK_CLOSE(at(model, group + "density", time), density, 1e-9, 1e-6);
    CHECK_CLOSE(at(model, group + "hazard", time) * survival, density, 1e-9, 1e-6);
    CHECK_CLOSE(at(model, group + "cumulative_hazard", time), -std::log(survival), 1e-15, 1e-12);
    CHECK_CLOSE((at(model, group + "rmst", time + 10 * step) -
                 at(model, group + "rmst", time - 10 * step)) /
                    (20 * step),
                survival, 1e-5);
  }
  for (const double share : {1e-9, 0.2, 0.69}) {
    CHECK_CLOSE(at(model, group + "cumulative_hazard", at(model, group + "quantile", share)),
                -std::log1p(-share), 0, 1e-9);
  }
}

}  // namespace

TEST_CASE("hazard, density, survival, mean and quantile agree, in every family and structure") {
  for (const Specimen& specimen : specimens()) {
    for (const std::string structure : {"mixture", "nonmixture"}) {
      INFO(specimen.family, " ", structure);
      const Model model = specimen.model(structure, "cure = 0.3");
      check_consistent(model, "");
      check_consistent(model, "uncured_");
      CHECK_CLOSE(at(model, "survival", 1), 0.3 + 0.7 * at(model, "uncured_survival", 1), 1e-14);
      CHECK(std::isinf(at(model, "quantile", 0.71)));
      CHECK_CLOSE(at(model, "conditional_cure", at(model, "time_to_cure", 0.9)), 0.9, 1e-10);
      CHECK_CLOSE(curve(model, "uncured_mean")[0], at(model, "uncured_rmst", 1e9), 1e-7);
      CHECK(std::isinf(curve(model, "mean")[0]));
    }
  }
}

TEST_CASE("a mixture's hazard is w(t) hu(t), starts at p hu(0), and reduces at p = 0 and p = 1") {
  const Numbers times{0, 0.5, 2};
  for (const Specimen& specimen : specimens()) {
    INFO(specimen.family);
    const Model model = specimen.model("mixture", "cure = 0.3");
    for (const double time : times) {
      CHECK_CLOSE(at(model, "hazard", time),
                  (1 - at(model, "conditional_cure", time)) * at(model, "uncured_hazard", time), 0,
                  1e-9);
    }
    CHECK_CLOSE(at(model, "hazard", 0), 0.7 * at(model, "uncured_hazard", 0), 0, 1e-14);
    CHECK_CLOSE(curve(specimen.model("mixture", "cure = 0"), "survival", times),
                curve(model, "uncured_survival", times), 1e-15);
    for (const std::string structure : {"mixture", "nonmixture"}) {
      CHECK_CLOSE(
          curve(specimen.model(structure, "incidence:(Intercept) = -50"), "survival", times),
          {1, 1, 1}, 1e-15);
    }
    if (specimen.family == "latent_spline") continue;
    CHECK_CLOSE(curve(specimen.model("none"), "hazard", times),
                curve(model, "uncured_hazard", times), 0);
  }
  CHECK_CLOSE(at(specimens()[0].model("mixture", "cure = 0.3"), "hazard", 0), 0.7 * std::exp(0.2),
              1e-15);
}

TEST_CASE("every family is stable far into both tails") {
  const Numbers times{1e-40, 1e-12, 1e-3, 1, 30, 1e3, 1e6, 1e20};
  for (const Specimen& specimen : specimens()) {
    INFO(specimen.family);
    const Model model = specimen.model("mixture", "cure = 0.3");
    const Numbers cumulative = curve(model, "uncured_cumulative_hazard", times);
    CHECK(std::ranges::is_sorted(cumulative));
    CHECK_LT(cumulative[0], 1e-9);
    CHECK_GT(cumulative.back(), 40);
    for (const char* quantity : {"hazard", "uncured_hazard", "density", "conditional_cure"}) {
      for (const double value : curve(model, quantity, times)) CHECK_GE(value, 0);
    }
  }
  // The gamma's hazard tends to its rate, and the log-normal's to z / (sigma t).
  CHECK_CLOSE(at(specimens()[5].model("none"), "hazard", 1e20), std::exp(-0.2), 0, 1e-9);
  const double z = (std::log(1e90) - 0.2) / 0.7;
  CHECK_CLOSE(at(specimens()[3].model("none"), "hazard", 1e90), (z + 1 / z) / (0.7 * 1e90), 0,
              1e-9);
}

TEST_CASE("the generalised gamma and F match R's pgamma and pbeta") {
  const auto cumulative = [](const std::string& family, const std::string& shape,
                             const Numbers& times) {
    return curve(
        Specimen{{family, "latency:(Intercept) = 0.2, sigma = 0.8, " + shape}}.model("none"),
        "cumulative_hazard", times);
  };
  const Numbers times{0.05, 1, 6, 400};
  CHECK_CLOSE(cumulative("gengamma", "Q = -1.3", times),
              {5.3804680011274e-48, 0.28011638581321, 1.7438906982734, 5.7656177357562}, 0, 1e-11);
  CHECK_CLOSE(cumulative("gengamma", "Q = -0.09", times),
              {9.4235668556001e-06, 0.49330865614866, 3.5539582033819, 23.939525654796}, 0, 1e-11);
  CHECK_CLOSE(cumulative("gengamma", "Q = 0.001", times),
              {3.2804784635685e-05, 0.51320612108885, 3.7611343433091, 29.187639966457}, 0, 1e-11);
  CHECK_CLOSE(cumulative("gengamma", "Q = 0.11", times),
              {0.00011461257848728, 0.53788005353378, 4.0273764588207, 38.139259427163}, 0, 1e-11);
  CHECK_CLOSE(cumulative("gengamma", "Q = 2", times),
              {0.11189131051819, 1.1039116094585, 16.655299427346, 485235.63506943}, 0, 1e-11);
  CHECK_CLOSE(cumulative("gengamma", "Q = 0", times), cumulative("lognormal", "", times), 0, 1e-13);
  const Numbers early{0.05, 1, 6};
  CHECK_CLOSE(cumulative("genf", "Q = 0.5, P = 0.7", early),
              {0.010337410436546, 0.65196484230554, 3.9520184340224}, 0, 1e-11);
  CHECK_CLOSE(cumulative("genf", "Q = -0.8, P = 2", early),
              {0.0018129112035647, 0.38672483639583, 1.7619088621457}, 0, 1e-11);
  CHECK_CLOSE(cumulative("genf", "Q = 0.3, P = 5e-5", early),
              {0.00062854183034316, 0.58325871910308, 4.5450224751273}, 1e-8);
}

TEST_CASE("means have their closed forms, and a heavy tail has none") {
  CHECK_CLOSE(curve(specimens()[1].model("none"), "mean")[0],
              std::exp(0.2) * std::tgamma(1 + 1 / 1.6), 1e-9);
  CHECK_CLOSE(curve(specimens()[3].model("none"), "mean")[0], std::exp(0.2 + 0.49 / 2), 1e-9);
  const Model exponential = specimens()[0].model("none");
  CHECK_CLOSE(curve(exponential, "mean_residual_life", {0, 3, 900}), Numbers(3, std::exp(-0.2)),
              1e-9);
  CHECK_CLOSE(
      curve(exponential, "life_years", {}, {{"time_unit", "months"}, {"discount", "0.035"}})[0],
      1 / (12 * std::exp(0.2) + std::log(1.035)), 1e-10);
  CHECK(std::isinf(curve(
      Specimen{{"loglogistic", "latency:(Intercept) = 0, shape = 0.9"}}.model("none"), "mean")[0]));
}

TEST_CASE("a spline that would rise is held level instead") {
  const Model model = Specimen{{"spline", "latency:(Intercept) = 0, s1 = 1, s2 = 1.5, s3 = -1.6",
                                "0.1, 0.5, 1.5, 9"}}
                          .model("none");
  Numbers times;
  for (int k = 1; k < 400; ++k) times.push_back(0.02 * k);
  const Numbers hazards = curve(model, "hazard", times);
  CHECK(std::ranges::is_sorted(curve(model, "survival", times), std::greater()));
  CHECK_EQ(std::ranges::min(hazards), 0);
}
