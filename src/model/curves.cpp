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

double Curves::log_cure(Slope slope) const { return log_share(tails().upper, slope); }

double Curves::log_uncured(Slope slope) const { return log_share(tails().lower, slope); }

void Curves::read_surface() {
  latency_.incidence = predictors_[0];
  predictors_[0] = model_->surface->predictor(latency_);
  defined_ &= std::isfinite(predictors_[0]);
}

void Curves::prepare_unusual_incidence() {
  double& predictor = predictors_[0];
  if (model_->link == Link::identity) {
    defined_ &= predictor > -1e-6 && predictor < 1 + 1e-6;  // a fit may end on the bound
    predictor = std::clamp(predictor, 1e-100, 1 - 1e-16);
  }
  if (model_->structure == Structure::nonmixture) log_cure_ = log_cure();
}

double Curves::nonmixture_survival(Group group, double hazard) const {
  if (hazard == 0) return 1;
  if (group == Group::uncured) return std::exp(std::min(0.0, model_log_survival(group, hazard)));
  return std::max(cure_, std::exp(-log_cure_ * std::expm1(-hazard)));
}

const LogTails<double>& Curves::tails() const {
  if (!tails_)
    tails_ = model_->has_cure() ? log_incidence(model_->link, predictors_[0]) : LogTails<double>{};
  return *tails_;
}

bool Curves::follows_latency(Group group) const {
  return !model_->has_cure() ||
         (group == Group::uncured && model_->structure == Structure::mixture);
}

Curves::Local Curves::log_survival_jet(Group group, double hazard) const {
  const Local log_latency = Local::variable(1, -hazard);
  if (follows_latency(group)) return log_latency;
  const Shares<Local> split = shares();
  const Local jet = log_population_survival(model_->structure, split, log_latency);
  if (group != Group::uncured) return jet;
  // (S - (1 - p)) / p, where S - (1 - p) = S (1 - (1 - p)^Su).
  const Local log_remaining = log(-split.log_cured) + log_latency;
  return jet + chain(log_remaining, extreme_value_tails(log_remaining.value).lower) -
         split.log_uncured;
}

// Near 1, a sum of logs has lost the digits that matter, and the fall from 1 has not.
double Curves::model_log_survival(Group group, double hazard) const {
  if (follows_latency(group)) return -hazard;
  double fall = 1;
  if (model_->structure == Structure::mixture) {
    fall = -std::exp(tails().lower.value) * std::expm1(-hazard);
  } else if (group == Group::uncured) {
    fall = -std::expm1(log_survival_jet(Group::net, hazard).value) * std::exp(-tails().lower.value);
  }
  return fall < 0.5 ? std::log1p(-fall) : log_survival_jet(group, hazard).value;
}

void Curves::add_slopes(const Local& jet, const Moment& at, Slope slope) const {
  if (slope.weight == 0) return;
  if (model_->has_cure()) slope.gradient->predictors[0] += slope.weight * jet.gradient[0];
  if (jet.gradient[1] == 0 && jet.gradient[2] == 0) return;
  model_->latency->add_slopes(latency_, at,
                              {-slope.weight * jet.gradient[1], slope.weight * jet.gradient[2],
                               &slope.gradient->predictors[model_->latency_design()],
                               slope.gradient, &model_->uncertainty.baseline()});
}

double Curves::log_survival(Group group, const Moment& at, Slope slope) const {
  LifeCourse* life = background_of(group);
  const double expected = life != nullptr ? -life->cumulative_hazard(at.time) : 0;
  const double hazard =
      group == Group::expected ? 0 : model_->latency->cumulative_hazard(latency_, limited(at));
  if (slope) add_log_survival_slopes(group, at, slope);
  return hazard == 0 ? expected : expected + model_log_survival(group, hazard);
}

void Curves::add_log_survival_slopes(Group group, const Moment& at, Slope slope) const {
  if (group == Group::expected) return;
  const double hazard = model_->latency->cumulative_hazard(latency_, limited(at));
  if (hazard == 0) return;
  const Local jet = log_survival_jet(group, hazard);
  if (std::isfinite(jet.value)) add_slopes(jet, limited(at), slope);
}

double Curves::hazard(Group group, const Moment& at, Slope slope) const {
  LifeCourse* life = background_of(group);
  const double expected = life != nullptr ? life->hazard(at.time) : 0;
  if (group == Group::expected || at.time > cured_after_.time) return expected;
  const double log_rate = model_->latency->log_hazard(latency_, at);
  if (std::isinf(log_rate)) return expected + std::exp(log_rate);

  Local jet = Local::variable(2, log_rate);
  const Local log_latency = Local::variable(1, -model_->latency->cumulative_hazard(latency_, at));
  if (model_->structure == Structure::nonmixture) {
    const Local log_remaining = log(-shares().log_cured) + log_latency;
    jet = jet + (group == Group::uncured
                     ? log_remaining -
                           chain(log_remaining, extreme_value_tails(log_remaining.value).lower)
                     : log_remaining);
  } else if (model_->structure == Structure::mixture && group != Group::uncured) {
    // The chance of being uncured, given survival so far, is the logistic of this.
    const Local log_odds = shares().log_uncured + log_latency - shares().log_cured;
    jet = jet + chain(log_odds, logistic_tails(log_odds.value).lower);
  }
  const double value = std::exp(jet.value);
  if (slope && std::isfinite(value)) add_slopes(jet, at, slope * value);
  return expected + value;
}

double Curves::next_break(Group group, double time) const {
  const std::span<const double> breaks =
      model_->latency->is_stepped() ? std::span<const double>() : model_->latency->breaks();
  const auto later = std::ranges::upper_bound(breaks, time);
  double next = later == breaks.end() ? kInfinity : *later;
  if (cured_after_.time > time) next = std::min(next, cured_after_.time);
  LifeCourse* life = background_of(group);
  return life != nullptr ? std::min(next, life->next_change(time)) : next;
}

void Curves::flush(Gradient& gradient) const {
  if (model_->surface && gradient.predictors[0] != 0)
    model_->surface->add_slopes(inputs_, gradient.predictors[0], gradient,
                                model_->uncertainty.baseline());
  double* target = gradient.coefficients().data();
  std::size_t index = 0;
  for (const Design& design : model_->encoding.designs) {
    const double derivative = std::exchange(gradient.predictors[index], 0);
    for (const DesignColumn& column : design.columns) {
      if (scenario_->parts.include(*model_, index)) {
        *target += derivative * (column.value(inputs_) - column.centre);
      }
      ++target;
    }
    ++index;
  }
}

}  // namespace plateau
