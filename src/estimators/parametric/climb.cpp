#include "estimators/parametric/climb.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

namespace plateau {
namespace {

/// A model with bounds follows its maximum as the barrier that keeps it inside them fades.
constexpr std::array kBarriers{1e-3, 3e-5, 1e-6, 3e-8, 1e-9};

/// The mean product of the predictors' effects on the log hazard. Without it, the units of time or
/// the likeness of a spline's basis functions would pass for flatness.
Matrix predictor_coupling(const ParametricForm& form, std::span<const double> times) {
  const Distribution& distribution = *form.distribution;
  const std::size_t first = form.has_cure() ? 1 : 0;
  const std::size_t size = distribution.parameter_count();
  Matrix coupling = Matrix::identity(first + size);
  if (form.has_cure() && form.link == Link::identity)
    coupling(0, 0) = 16;  // the logit's slope, squared
  if (distribution.info().sensitivity == nullptr) return coupling;
  for (std::size_t j = 0; j < size; ++j) coupling(first + j, first + j) = 0;
  std::vector<double> effects(size, 1.0);
  for (const double time : times) {
    distribution.info().sensitivity(time, distribution.knots(), effects.data());
    for (std::size_t j = 0; j < size; ++j) {
      add_scaled(coupling.column(first + j).subspan(first),
                 effects[j] / static_cast<double>(times.size()), effects);
    }
  }
  return coupling;
}

/// The directions in which the other coefficients can move. A fixed intercept moves with the
/// slopes, because the columns are centred.
Matrix directions_left(const Encoding& encoding, const CoefficientValues& fixed) {
  const std::size_t size = encoding.coefficient_count();
  const Matrix map = uncentring(encoding);
  Matrix directions(size - fixed.size(), size);
  for (std::size_t j = 0, row = 0; j < size; ++j) {
    if (fixed.contains(j)) continue;
    for (const auto& [index, value] : fixed) directions(row, index) = -map(index, j);
    directions(row++, j) = 1;
  }
  return directions;
}

}  // namespace

class Climber::Problem final : public NewtonProblem {
 public:
  Problem(const Climber& climber, const ParametricLikelihood& likelihood, Summit& summit)
      : climber_(&climber),
        likelihood_(&likelihood),
        summit_(&summit),
        metric_(climber.metric_over(summit.free_directions)),
        step_(summit.coefficients.size()) {}

  const Metric& metric() const { return metric_; }

  void set_barrier(double barrier) {
    barrier_ = barrier;
    std::ranges::fill(step_, 0.0);
  }

  double try_step(double fraction) override {
    trial_ = summit_->coefficients;
    add_scaled(trial_, fraction, step_);
    return likelihood_->evaluate(trial_, barrier_, whole_);
  }

  NewtonStep accept_and_plan() override {
    summit_->coefficients = trial_;
    const Matrix& directions = summit_->free_directions;
    NewtonSystem& system = summit_->system;
    system.information = directions.rows() == directions.columns()
                             ? whole_.information
                             : congruent(directions, whole_.information);
    system.gradient.assign(directions.rows(), 0.0);
    for (std::size_t j = 0; j < step_.size(); ++j)
      add_scaled(system.gradient, whole_.gradient[j], directions.column(j));
    const Direction direction = metric_.newton_direction(system.information, system.gradient);

    double reach = 0;
    double squares = 0;
    for (std::size_t j = 0; j < step_.size(); ++j)
      step_[j] = dot(directions.column(j), direction.step);
    for (std::size_t j = 0; j < step_.size(); ++j) {
      reach = std::max(reach, std::abs(step_[j]) * climber_->spans_[j]);
      squares += step_[j] * dot(climber_->gram_.column(j), step_);
    }
    return {.decrement = direction.decrement,
            .reach = std::max(reach, 2 * std::sqrt(squares / metric_.total_weight())),
            .concave = direction.concave};
  }

  void finish() override { add_scaled(summit_->coefficients, 1, step_); }

 private:
  const Climber* climber_;
  const ParametricLikelihood* likelihood_;
  Summit* summit_;
  Metric metric_;
  double barrier_ = 0;
  std::vector<double> step_;
  std::vector<double> trial_;
  NewtonSystem whole_;
};

Climber::Climber(const ParametricLikelihood& likelihood, const Encoding& encoding,
                 std::span<const double> sample_times, NewtonSettings settings)
    : encoding_(&encoding), settings_(settings) {
  const DesignMatrix& design = likelihood.design();
  const Matrix coupling = predictor_coupling(likelihood.form(), sample_times);
  gram_ = design.gram(coupling);
  const Matrix inverse = Metric(coupling, 1).covariance(coupling, false).regular;
  std::map<const double*, double> largest;  // predictors share columns
  for (std::size_t p = 0; p < design.predictors().size(); ++p) {
    for (const double* column : design.predictors()[p].columns) {
      if (!largest.contains(column))
        largest[column] = design.kernels().largest_magnitude(column, design.row_count());
      spans_.push_back(largest[column] /
                       std::sqrt(inverse(p, p)));  // the effect that no other predictor can undo
    }
  }
}

Metric Climber::metric_over(const Matrix& free_directions) const {
  const bool all_free = free_directions.rows() == free_directions.columns();
  return {all_free ? gram_ : congruent(free_directions, gram_), settings_.total_weight};
}

// Setting a coefficient can push every row's predictor to where the likelihood is flat. So the free
// ones may first take up what they can of the change, by least squares, if that starts higher.
std::vector<double> Climber::impose(const ParametricLikelihood& likelihood,
                                    std::vector<double> start, const CoefficientValues& fixed,
                                    const Matrix& directions) const {
  if (fixed.empty()) return start;
  std::vector<double> plain = start;
  assign_coefficients(*encoding_, fixed, plain);
  add_scaled(start, -1, plain);  // now the change to undo
  std::vector<double> pull(directions.rows());
  for (std::size_t j = 0; j < start.size(); ++j)
    add_scaled(pull, dot(gram_.column(j), start), directions.column(j));
  const Metric metric = metric_over(directions);
  const Direction undo = metric.newton_direction(metric.gram(), pull);
  if (undo.decrement < 1e-6 * metric.total_weight()) return plain;

  std::vector<double> eased = plain;
  for (std::size_t j = 0; j < eased.size(); ++j) eased[j] += dot(directions.column(j), undo.step);
  return likelihood.higher(std::move(plain), std::move(eased));
}

Summit Climber::climb(const ParametricLikelihood& likelihood, std::vector<double> start,
                      const CoefficientValues& fixed, bool rough) const {
  Summit summit;
  summit.free_directions = directions_left(*encoding_, fixed);
  summit.coefficients = impose(likelihood, std::move(start), fixed, summit.free_directions);
  Problem problem(*this, likelihood, summit);
  NewtonSettings settings = settings_;
  settings.rough = rough;

  const bool bounded = likelihood.form().has_bounds();
  int iterations = 0;
  for (std::size_t stage = 0; stage < (bounded && !rough ? kBarriers.size() : 1); ++stage) {
    // A barrier whose fading moves nothing much was not holding the fit back.
    if (stage >= 2 && summit.result.iterations <= 2) stage = kBarriers.size() - 1;
    problem.set_barrier(bounded ? kBarriers[stage] : 0);
    summit.result = maximise(problem, settings, likelihood.job());
    if (std::isnan(summit.result.value)) return summit;
    iterations += summit.result.iterations;
  }
  summit.result.iterations = iterations;
  summit.is_flat =
      summit.result.ran_off || problem.metric().has_flat_directions(summit.system.information);
  if (bounded && !rough) {
    problem.set_barrier(0);
    summit.result.value = problem.try_step(0);
    if (std::isnan(summit.result.value)) return summit;
    summit.at_bound = problem.accept_and_plan().decrement > 1e-5;
  }
  return summit;
}

Covariance Climber::covariance(const Summit& summit) const {
  const Covariance free = metric_over(summit.free_directions)
                              .covariance(summit.system.information, summit.result.ran_off);
  const Matrix spread = transposed(summit.free_directions);
  return {congruent(spread, free.regular), product(spread, free.flat)};
}

}  // namespace plateau
