// The columns of a penalised additive model, in groups that each have one penalty.
#pragma once

#include "learners/additive.hpp"

namespace plateau {

/// Each group's roughness, or size, is the sum of its squared coefficients.
class SplineColumns {
 public:
  SplineColumns(const Lesson& lesson, bool products);

  /// The first is the constant, alone.
  const std::vector<Range>& groups() const { return groups_; }
  const double* column(std::size_t j) const { return values_[j].data(); }
  std::size_t size() const { return values_.size(); }

  std::shared_ptr<const LearntFunction> function(std::span<const double> coefficients) const;

 private:
  /// One column, as terms.
  struct Recipe {
    std::vector<ProductTerm> products;
    std::vector<CubeTerm> cubes = {};
  };

  void add_product(const Lesson& lesson, std::size_t feature, std::size_t other);
  void add_spline(const Lesson& lesson, std::size_t feature, std::size_t knot_count);

  std::vector<Range> groups_;
  std::vector<Buffer<double>> values_;
  std::vector<Recipe> recipes_;
};

}  // namespace plateau
