// The likelihood with each cluster's effects integrated out, by Gauss-Hermite rules at its mode.
//
// The effects are a root times two standard normals b, so the root's entries act as coefficients of
// b, and a variance of 0 is an ordinary point. The information is Louis's: the posterior mean of
// that given b, less the posterior variance of the score.
#pragma once

#include "estimators/clustered/clustered_rows.hpp"
#include "numerics/hermite.hpp"

namespace plateau {

/// Which of the root's entries are estimated. They follow the coefficients, in this order.
struct FreeEntries {
  bool latency;
  bool shared;
  bool incidence;

  std::size_t count() const {
    return (latency ? 1U : 0U) + (shared ? 1U : 0U) + (incidence ? 1U : 0U);
  }
  EffectsRoot root_at(std::span<const double> point) const;
};

/// A normal approximation to the posterior of b.
struct EffectsMode {
  std::array<double, 2> at{};
  std::array<double, 3> root{};  ///< upper triangular, by pair_index; root root' is the covariance
  double value = 0;

  std::array<double, 2> displaced(double first, double second) const {
    return {at[0] + root[0] * first + root[1] * second, at[1] + root[2] * second};
  }
};

EffectsMode find_mode(ClusterProbe& probe, const EffectsRoot& root);

class IntegratedLikelihood {
 public:
  /// `nodes` is for each effect.
  IntegratedLikelihood(const ClusteredRows& rows, FreeEntries free, int nodes);

  double operator()(std::span<const double> point, NewtonSystem& system) const;

  /// The posterior mean of each cluster's effects.
  std::vector<Shifts> predict(std::span<const double> point) const;

 private:
  struct Node {
    std::array<double, 2> at;
    double log_weight;
  };
  class Integrator;

  const ClusteredRows* rows_;
  FreeEntries free_;
  std::vector<Node> nodes_;
};

}  // namespace plateau
