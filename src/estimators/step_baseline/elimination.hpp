// Removes the baseline from the Newton system in O(n m^2), for n rows and m coefficients.
//
// With the cumulative baseline L(1..K) as parameters, each row touches one L and each jump two
// neighbours, so that block of the information is tridiagonal. From the last step backwards:
//   c(k) = R(k) / jump(k), where R is the weighted risk sum: the jump's curvature on the log scale
//   r(k) = (the rows' curvature in L(k)) + decay(k+1) r(k+1)
//   pivot(k) = c(k) + r(k),   decay(k) = c(k) / pivot(k)
//   B(k) = (the rows' information between L(k) and the coefficients) + decay(k+1) B(k+1)
// Taking the sum of B B' / pivot from the coefficients' information leaves the profile information.
// Carrying r, not the pivot, avoids subtracting large and nearly equal numbers.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "estimators/step_baseline/baseline_likelihood.hpp"
#include "estimators/step_baseline/step_data.hpp"

namespace plateau {

/// What the rows say about the baseline at one point.
struct BaselineDerivatives {
  Buffer<double> risk;       ///< per step: minus the score in L
  Buffer<double> curvature;  ///< per step: the information in L
  std::vector<Buffer<double>>
      coupling;  ///< per predictor and row: the information between it and L
};

class Elimination {
 public:
  Elimination(const StepData& data, const BaselineDerivatives& derivatives, Job& job);

  /// BaselineLikelihood says what these do. Together, the first two eliminate.
  std::optional<double> factorise(std::span<const double> jumps);
  void reduce(NewtonSystem& system);
  double back_substitute(std::span<const double> step, std::span<const double> jumps,
                         std::span<double> log_jump_steps);
  Buffer<double> baseline_variances() const { return chain_variances(decay_, inverse_pivot_); }
  BaselineNoise baseline_noise(std::span<const std::size_t> nodes);

 private:
  /// Receives B for a run of steps, as the rows of a block.
  using Visitor = std::function<void(const Block& couplings, std::size_t first_step)>;

  void sweep(const StepChunk& chunk, std::span<double> carry, const Visitor& visit) const;

  const StepData* data_;
  const BaselineDerivatives* derivatives_;
  Job* job_;
  Buffer<double> inverse_pivot_;
  Buffer<double> decay_;     ///< with a 0 after the last step
  Buffer<double> residual_;  ///< the jump's score, less what later steps have used of it
  Buffer<double> scratch_;   ///< one value per step
  std::vector<std::vector<double>> carries_;  ///< per chunk: B at the first step after it
};

}  // namespace plateau
