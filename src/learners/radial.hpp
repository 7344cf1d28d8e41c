// A constant, plus a weighted sum of exp(-gamma |x - centre|^2) over some centres.
#pragma once

#include "learners/learner.hpp"

namespace plateau {

class RadialFunction final : public LearntFunction {
 public:
  /// `centres` has a column for each. `weights` ends with the constant.
  RadialFunction(Matrix centres, std::vector<double> weights, double gamma)
      : centres_(std::move(centres)), weights_(std::move(weights)), gamma_(gamma) {}

  static std::shared_ptr<const LearntFunction> load(const Document& saved,
                                                    std::size_t feature_count) {
    std::vector<double> weights = saved["weights"].numbers();
    require_sound(!weights.empty(), "its learner is malformed");
    const std::vector<double> values =
        saved["centres"].numbers(feature_count * (weights.size() - 1));
    Matrix centres(feature_count, weights.size() - 1);
    std::ranges::copy(values, centres.values().begin());
    return std::make_shared<RadialFunction>(std::move(centres), std::move(weights),
                                            saved["gamma"].number());
  }

  double operator()(std::span<const double> features) const override {
    double sum = weights_.back();
    for (std::size_t k = 0; k < centres_.columns(); ++k) {
      double distance = 0;
      for (std::size_t j = 0; j < features.size(); ++j)
        distance += (features[j] - centres_(j, k)) * (features[j] - centres_(j, k));
      sum += weights_[k] * std::exp(-gamma_ * distance);
    }
    return sum;
  }

  Document save() const override {
    return Document::Fields{{"kind", std::string("radial")},
                            {"centres", Document::of_numbers(centres_.values())},
                            {"weights", Document::of_numbers(weights_)},
                            {"gamma", gamma_}};
  }

  bool holds_rows() const override { return true; }

 private:
  Matrix centres_;
  std::vector<double> weights_;
  double gamma_;
};

}  // namespace plateau
