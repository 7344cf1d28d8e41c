// The delta method: from a quantity's gradient to its standard error.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "numerics/curvature.hpp"
#include "support/job.hpp"
#include "support/limits.hpp"

namespace plateau {

/// A step baseline keeps its uncertainty at no more nodes than this.
inline constexpr std::size_t kMaxNodes = 2'048;

/// The error in a step baseline's cumulative hazard at its nodes, of which node 0 is time zero:
///   error(g) = slopes(g) . (error in the coefficients) + noise(g),
///   noise(g) = carry(g) noise(g - 1) + an independent term of variance innovation(g).
/// That is exact, because the baseline's block of the information matrix is tridiagonal.
struct BaselineNoise {
  std::vector<double> carry;
  std::vector<double> innovation;
  Matrix slopes;  ///< a column per node

  /// Multiplies the noise at each node by its factor, which must be above 0.
  void scale_noise(std::span<const double> factors);
};

/// The derivatives of one quantity. Its size is fixed, so that scoring allocates nothing.
class Gradient {
 public:
  // Entries are zeroed as they come into use
  explicit Gradient(std::size_t coefficient_count) : size_(coefficient_count) {
    std::ranges::fill(coefficients(), 0.0);
    predictors.fill(0);
  }

  std::span<double> coefficients() { return std::span(coefficients_).first(size_); }

  /// Adds a derivative in the baseline, `position` nodes along; it may lie between two.
  void add_baseline(double position, double derivative, const BaselineNoise& noise);

  /// Derivatives in one patient's linear predictors, until Curves::flush spreads them over the
  /// coefficients.
  std::array<double, kMaxPredictors> predictors;

 private:
  friend class Uncertainty;

  std::size_t size_;
  std::array<double, kMaxCoefficients> coefficients_;
  std::array<double, kMaxNodes> nodes_;
  Range touched_;
  double between_nodes_variance_ = 0;
  double last_position_ = 0;
  double last_derivative_ = 0;
};

/// Where to add `weight` times a quantity's derivatives. Without a gradient, nothing is computed.
struct Slope {
  Gradient* gradient = nullptr;
  double weight = 1;

  explicit operator bool() const { return gradient != nullptr; }
  Slope operator*(double factor) const { return {gradient, weight * factor}; }
  Slope operator-() const { return {gradient, -weight}; }
};

/// What the delta method can be used for.
enum class Coverage {
  everything,
  one_patient,   ///< nothing is known of how two patients' errors go together
  coefficients,  ///< nothing is known of the baseline's error
  nothing        ///< the covariance, if there is one, only shows the flat directions
};

class Uncertainty {
 public:
  Uncertainty() = default;
  Uncertainty(Covariance covariance, BaselineNoise baseline,
              Coverage coverage = Coverage::everything);
  static Uncertainty unknown() { return {{}, {}, Coverage::nothing}; }

  Coverage coverage() const { return coverage_; }

  /// Of the coefficients of the centred columns.
  const Covariance& covariance() const { return covariance_; }
  const BaselineNoise& baseline() const { return baseline_; }
  bool has_flat_directions() const { return covariance_.flat.columns() > 0; }

  /// NaN if the quantity depends on a direction that the data do not determine. Uses up `gradient`.
  double standard_error(Gradient& gradient) const;
  double standard_error(std::span<const double> coefficient_gradient,
                        double other_variance = 0) const;

  /// Whether a function of the coefficients depends on a flat direction.
  bool diverges(std::span<const double> coefficient_gradient) const;

 private:
  double delta_error(std::span<const double> g, double other_variance) const;

  Coverage coverage_ = Coverage::everything;
  Covariance covariance_;
  BaselineNoise baseline_;
  std::vector<double> noise_variance_;
};

}  // namespace plateau
