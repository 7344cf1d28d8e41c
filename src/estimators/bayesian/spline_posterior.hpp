// The P-spline model of Gressani and others, by Laplace's approximation or for a sampler.
#pragma once

#include "estimators/bayesian/spline_mode.hpp"

namespace plateau {

class SplinePosterior final : public SmoothPosterior {
 public:
  /// The rows' encoding ends with a design for each spline coefficient .
  SplinePosterior(std::unique_ptr<const PlainRows> plain, const SplineTimes& times,
                  std::size_t differences, const PriorWishes& wishes, Job& job);

  /// The normal distribution at the mode, given the most probable lambda.
  Model laplace_model(Job& job) const;

  const Launch& launch() const override { return launch_; }
  double log_density(std::span<const double> point, std::span<double> gradient,
                     const RowEffects& effects) const override;
  std::vector<double> draw_at(std::span<const double> point) const override;
  std::vector<std::string> extra_names() const override { return {"log_lambda"}; }
  void row_values(std::span<const double> draw, const RowEffects& effects,
                  std::span<double> values) const override {
    likelihood_.row_values(draw, effects, values);
  }
  void install(std::span<const double> draw, Model& model) const override;
  Model model_at(std::span<const double> draw, const NewtonResult& result, Job& job) const override;

 private:
  /// A direction along which both the data's curvature and the penalty's are diagonal.
  struct Axis {
    double data_curvature;
    double penalty_curvature;
    double penalty_slope;  ///< at the mode
  };

  std::vector<double> level_start() const;
  void find_axes();

  std::unique_ptr<const PlainRows> plain_;
  double last_knot_;
  SplineLikelihood likelihood_;
  SplinePrior prior_;
  SplineMode mode_;
  Matrix directions_;
  std::vector<Axis> axes_;
  Launch launch_;
};

}  // namespace plateau
