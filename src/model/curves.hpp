// One patient's cure probability and survival curves, with their derivatives.
#pragma once

#include <array>
#include <cmath>

#include "model/model.hpp"

namespace plateau {

enum class Group { population, uncured };

/// Which parts of a model a quantity reads. Inputs of the other part may be missing.
struct Parts {
  bool incidence = true;
  bool latency = true;

  bool include(const Model& model, std::size_t design) const {
    return design < model.latency_design() ? incidence : latency;
  }
};

class Curves {
 public:
  Curves(const Model& model, const double* inputs, Parts parts)
      : model_(&model), inputs_(inputs), parts_(parts) {
    const double* coefficients = model.coefficients.data();
    std::size_t index = 0;
    for (const Design& design : model.encoding.designs) {
      if (parts.include(model, index)) {
        predictors_[index] = design.predictor(inputs, coefficients);
        defined_ &= std::isfinite(predictors_[index]);
      }
      coefficients += design.columns.size();
      ++index;
    }
    if (parts.incidence && model.has_cure()) cure_ = cure_probability(model.link, predictors_[0]);
    if (parts.latency) {
      latency_.predictors = &predictors_[model.latency_design()];
      model.latency->prepare(latency_);
    }
  }
  Curves(const Curves&) = delete;
  Curves& operator=(const Curves&) = delete;
  ~Curves() = default;

  const Model& model() const { return *model_; }

  /// False if a term has no value for this patient, as log(0) has none.
  bool defined() const { return defined_; }

  /// A linear predictor in the user's units.
  double predictor(std::size_t design, Slope slope = {}) const;

  double cure(Slope slope = {}) const {
    if (slope) log_cure(slope * cure_);
    return cure_;
  }
  double log_cure(Slope slope = {}) const;
  double log_uncured(Slope slope = {}) const;

  double survival(Group group, const Moment& at, Slope slope = {}) const {
    const double latency = std::exp(-model_->latency->cumulative_hazard(latency_, at));
    const double value = group == Group::uncured ? latency : cure_ + (1 - cure_) * latency;
    if (slope) log_survival(group, at, slope * value);
    return value;
  }
  double log_survival(Group group, const Moment& at, Slope slope = {}) const;

  /// Spreads the derivatives gathered in the predictors over the coefficients.
  void flush(Gradient& gradient) const;

 private:
  double log_share(const Taylor<double>& share, Slope slope) const;

  const Model* model_;
  const double* inputs_;
  Parts parts_;
  bool defined_ = true;
  double cure_ = 0;
  std::array<double, kMaxPredictors> predictors_;
  LatencyState latency_;
};

}  // namespace plateau
