// As lambda grows, the spline is squeezed by orders of magnitude: a funnel, which defeats samplers.
// So the sampler moves log lambda and standard scores z. These stand for the coefficients
//   mode + sum over the axes of direction (shift + z / sqrt(curvature)),
// where the shift and the curvature are those that a normal likelihood would give at that lambda.
#include "estimators/bayesian/spline_posterior.hpp"

namespace plateau {

SplinePosterior::SplinePosterior(std::unique_ptr<const PlainRows> plain, const SplineTimes& times,
                                 std::size_t differences, const PriorWishes& wishes, Job& job)
    : SmoothPosterior(groundwork_of(*plain)),
      plain_(std::move(plain)),
      last_knot_(times.last_knot),
      likelihood_(*plain_, times, job),
      prior_(regression_prior(wishes, ground()), likelihood_.first_spline(), differences),
      mode_(best_spline_mode(likelihood_, prior_, level_start(),
                             {plain_->design.gram(), plain_->sample.total_weight}, job)) {
  find_axes();
  launch_ = {std::vector<double>(coefficient_count()), {Matrix::identity(coefficient_count() + 1)}};
  launch_.point.push_back(mode_.log_lambda);
}

std::vector<double> SplinePosterior::level_start() const {
  std::vector<double> start(coefficient_count());
  if (plain_->outline.has_cure())
    start[0] = predictor_for_cure(plain_->outline.link,
                                  std::clamp(plain_->risk.steady_plateau(), 0.05, 1 - 1e-9));
  const double mean_time =
      dot(plain_->risk.time, plain_->risk.events) / plain_->sample.event_weight / last_knot_;
  std::ranges::fill(std::span(start).subspan(likelihood_.first_spline()), -std::log(mean_time));
  return start;
}

void SplinePosterior::find_axes() {
  PrincipalAxes found = Metric(mode_.top.system.information, 1).axes_of(prior_.penalty());
  directions_ = std::move(found.directions);
  std::vector<double> slopes(coefficient_count());
  prior_.roughness(mode_.top.point, 1, slopes);
  for (std::size_t j = 0; j < slopes.size(); ++j) {
    const double of_penalty = std::max(0.0, found.curvatures[j]);
    axes_.push_back({std::abs(1 - std::exp(mode_.log_lambda) * of_penalty), of_penalty,
                     dot(directions_.column(j), slopes)});
  }
}

std::vector<double> SplinePosterior::draw_at(std::span<const double> point) const {
  const double lambda = std::exp(point.back());
  const double fall = std::exp(mode_.log_lambda) - lambda;
  std::vector<double> draw(point.size(), point.back());
  std::ranges::copy(mode_.top.point, draw.begin());
  for (std::size_t j = 0; j < axes_.size(); ++j) {
    const double variance = 1 / (axes_[j].data_curvature + lambda * axes_[j].penalty_curvature);
    add_scaled(draw, fall * axes_[j].penalty_slope * variance + point[j] * std::sqrt(variance),
               directions_.column(j));
  }
  return draw;
}

double SplinePosterior::log_density(std::span<const double> point, std::span<double> gradient,
                                    const RowEffects& effects) const {
  const std::vector<double> draw = draw_at(point);
  std::vector<double> slopes(coefficient_count());
  const double value = likelihood_.evaluate(draw, effects, slopes) +
                       prior_.log_density(draw, point.back(), slopes, gradient.back());
  const double lambda = std::exp(point.back());
  const double fall = std::exp(mode_.log_lambda) - lambda;
  double log_volume = 0;
  for (std::size_t j = 0; j < axes_.size(); ++j) {
    const double variance = 1 / (axes_[j].data_curvature + lambda * axes_[j].penalty_curvature);
    const double squeeze = lambda * axes_[j].penalty_curvature * variance;
    const double along = dot(directions_.column(j), slopes);
    gradient[j] = along * std::sqrt(variance);
    gradient.back() -= along * axes_[j].penalty_slope * variance * (lambda + fall * squeeze) +
                       (gradient[j] * point[j] + 1) * squeeze / 2;
    log_volume += std::log(variance) / 2;
  }
  return value + log_volume;
}

void SplinePosterior::install(std::span<const double> /*draw*/, Model& model) const {
  model.latency = std::make_shared<PSplineLatency>(model, last_knot_);
}

Model SplinePosterior::model_at(std::span<const double> draw, const NewtonResult& result,
                                Job& job) const {
  return plain_model_at(*this, *plain_, draw, result, job);
}

Model SplinePosterior::laplace_model(Job& job) const {
  NewtonSystem of_data(coefficient_count());
  NewtonResult result = mode_.top.result;
  likelihood_.evaluate(mode_.top.point, of_data, job);
  Buffer<double> values(plain_->event.size());
  likelihood_.row_values(mode_.top.point, {}, values);
  result.value = dot(values, plain_->design.weights());
  Model model = model_at(mode_.top.point, result, job);
  Matrix covariance = generalised_inverse(mode_.top.system.information);
  covariance.mirror_lower();
  count_parameters(dot(covariance.values(), of_data.information.values()), result.value,
                   plain_->sample.total_weight, model);
  model.uncertainty = {{std::move(covariance), Matrix(coefficient_count(), 0)}, {}};
  if (model.has_cure())
    report_cure(overall_cure(model, plain_->design, plain_->design.weights(), job), model);
  model.report.statistics.add_cell("log_lambda", mode_.log_lambda);
  return model;
}

}  // namespace plateau
