// One patient's cure probability and survival curves, with their derivatives.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "design/background.hpp"
#include "model/model.hpp"

namespace plateau {

/// Whose survival a curve describes.
enum class Group {
  all_causes,  ///< everyone, with any background mortality
  net,         ///< everyone, without it
  uncured,     ///< the uncured, without it
  expected     ///< the general population
};

/// Which parts of a model a quantity reads. Inputs of the other parts may be missing.
struct Parts {
  bool incidence = true;
  bool latency = true;

  bool include(const Model& model, std::size_t design) const {
    return design < model.latency_design() ? incidence : latency;
  }
};

/// What a prediction reads, and what it assumes beyond the model.
struct Scenario {
  Parts parts;
  std::optional<Background> background;
  std::size_t background_input = 0;  ///< where the background's inputs start among the patient's
  double cured_after = kInfinity;    ///< net survival is level from here on
  std::optional<std::size_t> cluster_input = {};  ///< for a prediction in a known cluster
};

class Curves {
 public:
  Curves(const Model& model, const Scenario& scenario, const double* inputs)
      : model_(&model), scenario_(&scenario), inputs_(inputs) {
    const double* coefficients = model.coefficients.data();
    std::size_t index = 0;
    for (const Design& design : model.encoding.designs) {
      if (scenario.parts.include(model, index)) {
        predictors_[index] = design.predictor(inputs, coefficients);
        defined_ &= std::isfinite(predictors_[index]);
      }
      coefficients += design.columns.size();
      ++index;
    }
    latency_.inputs = inputs;
    if (scenario.cluster_input) latency_.cluster = inputs[*scenario.cluster_input];
    if (scenario.parts.incidence && model.has_cure()) {
      if (model.surface) read_surface();
      cure_ = cure_probability(model.link, predictors_[0]);
      if (model.structure == Structure::nonmixture || model.link == Link::identity)
        prepare_unusual_incidence();
    }
    if (scenario.parts.latency && defined_) {
      latency_.predictors = &predictors_[model.latency_design()];

      latency_.stands_alone = !scenario.parts.incidence;
      defined_ = model.latency->prepare(latency_);
    }
    if (scenario.cured_after < kInfinity) cured_after_ = moment(scenario.cured_after);
    if (scenario.background)
      life_.emplace(*scenario.background, inputs + scenario.background_input);
  }
  Curves(const Curves&) = delete;
  Curves& operator=(const Curves&) = delete;
  ~Curves() = default;

  const Model& model() const { return *model_; }
  const double* inputs() const { return inputs_; }
  Moment moment(double time) const { return model_->latency->moment(time); }

  /// False if the patient has no curve: a term is undefined, as log(0) is, or breaks a bound.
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
    double value = group == Group::expected ? 1 : model_survival(group, limited(at));
    if (LifeCourse* life = background_of(group))
      value *= std::exp(-life->cumulative_hazard(at.time));
    if (slope) add_log_survival_slopes(group, at, slope * value);
    return value;
  }
  double log_survival(Group group, const Moment& at, Slope slope = {}) const;
  void add_log_survival_slopes(Group group, const Moment& at, Slope slope) const;

  /// For a smooth latency only.
  double hazard(Group group, const Moment& at, Slope slope = {}) const;

  /// For a stepped latency only.
  StepTimes steps() const { return model_->latency->steps(latency_); }

  /// The first time after `time` at which the group's smooth hazard may jump.
  double next_break(Group group, double time) const;

  /// Null without background mortality.
  LifeCourse* life() const { return life_ ? &*life_ : nullptr; }

  /// Spreads the derivatives gathered in the predictors over the coefficients.
  void flush(Gradient& gradient) const;

 private:
  /// In the incidence predictor, log Su and the latency's log hazard.
  using Local = Jet<double, 3>;

  LifeCourse* background_of(Group group) const {
    return group == Group::all_causes || group == Group::expected ? life() : nullptr;
  }
  const Moment& limited(const Moment& at) const {
    return at.time > cured_after_.time ? cured_after_ : at;
  }

  double model_survival(Group group, const Moment& at) const {
    const double hazard = model_->latency->cumulative_hazard(latency_, at);
    if (model_->structure == Structure::nonmixture) return nonmixture_survival(group, hazard);
    return group == Group::uncured ? std::exp(-hazard) : cure_ + (1 - cure_) * std::exp(-hazard);
  }

  void read_surface();
  void prepare_unusual_incidence();
  double nonmixture_survival(Group group, double hazard) const;
  const LogTails<double>& tails() const;
  Shares<Local> shares() const { return Shares<Local>::from(tails()); }
  bool follows_latency(Group group) const;
  Local log_survival_jet(Group group, double hazard) const;
  double model_log_survival(Group group, double hazard) const;
  double log_share(const Taylor<double>& share, Slope slope) const;
  void add_slopes(const Local& jet, const Moment& at, Slope slope) const;

  const Model* model_;
  const Scenario* scenario_;
  const double* inputs_;
  bool defined_ = true;
  double cure_ = 0;
  double log_cure_ = 0;  ///< set only for a non-mixture
  std::array<double, kMaxPredictors> predictors_;
  Moment cured_after_{kInfinity};
  mutable std::optional<LogTails<double>> tails_;
  mutable std::optional<LifeCourse> life_;
  LatencyState latency_{nullptr};
};

}  // namespace plateau
