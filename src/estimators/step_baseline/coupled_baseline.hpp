// The baseline's block of the information when a path can touch several values of L.
//
// It is A = T + sum over paths of k u u', where T is the jumps' tridiagonal part, u is a path's
// derivative of H in L, and k its information in H. Lumping each u at its last step leaves a
// tridiagonal matrix, which is A itself for paths of one row, and otherwise preconditions
// conjugate gradients.
#pragma once

#include "estimators/step_baseline/baseline_likelihood.hpp"
#include "estimators/step_baseline/paths.hpp"
#include "numerics/bundle.hpp"

namespace plateau {

/// Vectors have an entry for each step, and a spare one that stands for "before the first".
class CoupledBaseline {
 public:
  explicit CoupledBaseline(const Paths& paths);

  /// To be set before factorising.
  Buffer<double> jump_information;  ///< by step
  Buffer<double> path_information;  ///< by path: k
  Buffer<double> row_slope;         ///< by row: u at its step

  /// `cumulative` is L by step, and `hazards` H by path. Returns false if it is not definite.
  bool factorise(std::span<const double> cumulative, std::span<const double> hazards);

  bool is_tridiagonal() const { return couplings_.empty(); }

  /// Solves with the tridiagonal matrix. `x` may be `target`.
  void precondition(std::span<const Bundle> target, std::span<Bundle> x) const;

  /// Improves `x` until A x is next to `target`, and leaves the difference in `residual`. Returns
  /// false if A is not definite.
  bool solve(std::span<const Bundle> target, std::span<Bundle> x, std::span<Bundle> residual) const;

  Buffer<double> variances() const {
    return chain_variances(decay_, std::span(inverse_pivot_).first(paths_->step_count()));
  }

  /// With no slopes. The variances are exact at a few nodes, and in proportion between them.
  BaselineNoise noise(std::span<const std::size_t> nodes) const;

 private:
  /// A path at risk with a k that is not 0: its entries of u are from here to the next one's.
  struct Coupling {
    double information;
    std::size_t end;
  };

  void multiply(std::span<const Bundle> x, std::span<Bundle> product) const;

  const Paths* paths_;
  std::vector<char> starts_stratum_;
  Buffer<double> inverse_pivot_;
  Buffer<double> decay_;
  Buffer<double> diagonal_;  ///< from the paths of one row
  std::vector<Coupling> couplings_;
  std::vector<std::pair<uint32_t, double>> entries_;  ///< step and slope
};

}  // namespace plateau
