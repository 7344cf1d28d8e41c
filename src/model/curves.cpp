#include "model/curves.hpp"

#include <utility>

namespace plateau {

double Curves::predictor(std::size_t design, Slope slope) const {
  const Design& terms = model_->encoding.designs[design];
  const std::size_t first = model_->encoding.first_coefficient(design);
  if (slope) slope.gradient->predictors[design] += slope.weight;
  if (!terms.spec.baseline_is_intercept) return predictors_[design];

  // With no intercept to absorb the centres, put them back.
  for (std::size_t j = 0; slope && j < terms.columns.size(); ++j) {
    slope.gradient->coefficients()[first + j] += slope.weight * terms.columns[j].centre;
  }
  return predictors_[design] + terms.centre_shift(model_->coefficients.data() + first);
}

double Curves::log_share(const Taylor<double>& share, Slope slope) const {
  if (slope) slope.gradient->predictors[0] += slope.weight * share.slope;
  return share.value;
}

double Curves::log_cure(Slope slope) const {
  return log_share(log_incidence(model_->link, predictors_[0]).upper, slope);
}

double Curves::log_uncured(Slope slope) const {
  return log_share(log_incidence(model_->link, predictors_[0]).lower, slope);
}

double Curves::log_survival(Group group, const Moment& at, Slope slope) const {
  const double hazard = model_->latency->cumulative_hazard(latency_, at);
  if (hazard == 0) return 0;
  double value = -hazard;
  double hazard_derivative = -1;

  if (group == Group::population && model_->has_cure()) {
    using J = Jet<double, 2>;
    const auto shares = Shares<J>::from(log_incidence(model_->link, predictors_[0]));
    const J jet = log_population_survival(model_->structure, shares, J::variable(1, -hazard));
    // Near 1, the log of a sum has lost the digits that matter.
    const double fall = -std::exp(shares.log_uncured.value) * std::expm1(-hazard);
    value = fall < 0.5 ? std::log1p(-fall) : jet.value;
    hazard_derivative = -jet.gradient[1];
    if (slope) slope.gradient->predictors[0] += slope.weight * jet.gradient[0];
  }
  const double weight = slope.weight * hazard_derivative;
  if (slope && weight != 0 && std::isfinite(hazard)) {
    model_->latency->add_cumulative_hazard_slope(
        latency_, at,
        {weight, &slope.gradient->predictors[model_->latency_design()], slope.gradient,
         &model_->uncertainty.baseline()});
  }
  return value;
}

void Curves::flush(Gradient& gradient) const {
  double* target = gradient.coefficients().data();
  std::size_t index = 0;
  for (const Design& design : model_->encoding.designs) {
    const double derivative = std::exchange(gradient.predictors[index], 0);
    for (const DesignColumn& column : design.columns) {
      if (parts_.include(*model_, index)) {
        *target += derivative * (column.value(inputs_) - column.centre);
      }
      ++target;
    }
    ++index;
  }
}

}  // namespace plateau
