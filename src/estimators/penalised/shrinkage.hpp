// The lasso, the elastic net and SCAD, on standardised coefficients.
#pragma once

#include "numerics/steering.hpp"

namespace plateau {

/// One coefficient c costs N P(|c| deviation), for N patients.
struct Shrunk {
  double deviation = 1;  ///< of its column
  double lambda = 0;     ///< 0 if it is free; infinite if it must stay at 0
};

struct PenaltyShape {
  bool scad = false;
  double lasso_share = 1;  ///< P(u) = lambda (share u + (1 - share) u^2 / 2)
};

class Shrinkage final : public Steering {
 public:
  Shrinkage(PenaltyShape shape, std::vector<Shrunk> coefficients, double patients)
      : shape_(shape), coefficients_(std::move(coefficients)), patients_(patients) {}

  /// The score that a coefficient at 0 must exceed to leave it.
  double threshold(std::size_t j) const {
    return patients_ * coefficients_[j].deviation * coefficients_[j].lambda * shape_.lasso_share;
  }

  /// The same penalty on some of the coefficients.
  Shrinkage on(std::span<const std::size_t> chosen) const;

  double cost(std::span<const double> values) const override;
  Direction plan(NewtonSystem& system, std::span<const double> values) const override;

 private:
  PenaltyShape shape_;
  std::vector<Shrunk> coefficients_;
  double patients_;
};

}  // namespace plateau
