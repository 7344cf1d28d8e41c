// A sum of cubic splines in each feature, and of products of two features.
#pragma once

#include "learners/learner.hpp"

namespace plateau {

/// coefficient x(feature) x(other), where the position after the last feature stands for 1.
struct ProductTerm {
  std::size_t feature;
  std::size_t other;
  double coefficient;
};

/// coefficient max(0, x(feature) - knot)^3.
struct CubeTerm {
  std::size_t feature;
  double knot;
  double coefficient;
};

class AdditiveFunction final : public LearntFunction {
 public:
  AdditiveFunction(std::vector<ProductTerm> products, std::vector<CubeTerm> cubes)
      : products_(std::move(products)), cubes_(std::move(cubes)) {}
  static std::shared_ptr<const LearntFunction> load(const Document& saved,
                                                    std::size_t feature_count);

  double operator()(std::span<const double> features) const override;
  Document save() const override;

 private:
  std::vector<ProductTerm> products_;
  std::vector<CubeTerm> cubes_;
};

}  // namespace plateau
