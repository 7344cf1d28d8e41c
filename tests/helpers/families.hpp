// One written-down member of every family.
#pragma once

#include <string>
#include <vector>

namespace testing {

struct FamilyMember {
  std::string family;
  std::string parameters;  ///< as option fixed takes them
  std::string knots = {};
};

inline std::vector<FamilyMember> family_members() {
  const std::string eta = "latency:(Intercept) = 0.2, ";
  return {{"exponential", eta},
          {"weibull", eta + "shape = 1.6"},
          {"weibull_ph", eta + "shape = 0.8"},
          {"lognormal", eta + "sigma = 0.7"},
          {"loglogistic", eta + "shape = 2.5"},
          {"gamma", eta + "shape = 1.8"},
          {"gengamma", eta + "sigma = 0.8, Q = 0.5"},
          {"genf", eta + "sigma = 0.5, Q = 0.5, P = 1.5"},
          {"gompertz", eta + "shape = 0.3"},
          {"frechet", eta + "shape = 2"},
          {"gmw", eta + "gamma = 0.6, lambda = 0.4, beta = 2"},
          {"ewe", eta + "lambda = 0.8, beta = 0.7, epsilon = 2"},
          {"eee", eta + "lambda = 0.5, epsilon = 2"},
          {"ere", eta + "lambda = 0.4, epsilon = 0.6"},
          {"we", eta + "lambda = 0.5, beta = 0.7"},
          {"ee", eta + "lambda = 0.4"},
          {"re", eta + "lambda = 0.4"},
          {"piecewise", eta + "log_ratio2 = -0.7, log_ratio3 = 0.3", "0.4, 1.2"},
          {"spline", eta + "s1 = 1.5, s2 = 0.03", "0.05, 0.8, 5"},
          {"latent_spline", "s2 = 0.1, s3 = 0.15", "0.05, 0.5, 2, 12"},
          {"monotone_spline", "c1 = 0.3, c2 = 0.8, c3 = 2.5, c4 = 15, c5 = 30", "0, 1, 3, 12"}};
}

}  // namespace testing
