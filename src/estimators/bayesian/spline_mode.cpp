#include "estimators/bayesian/spline_mode.hpp"

namespace plateau {
namespace {

constexpr double kTypicalLogLambda = 2;
constexpr double kLogLambdaDeviation = 2;
constexpr double kTypicalLogHazard = 2;  // per last knot
constexpr double kLogHazardDeviation = 4;

/// The values of log lambda that are tried first, from the top down.
constexpr double kSmoothest = 9;
constexpr double kRoughest = -7;
constexpr double kCoarseSpacing = 2;
constexpr double kHopelessFall = 6;

class ModeSearch {
 public:
  ModeSearch(const SplineLikelihood& likelihood, const SplinePrior& prior, const Metric& metric,
             Job& job)
      : likelihood_(&likelihood), prior_(&prior), metric_(&metric), job_(&job) {}

  SplineMode at(double log_lambda, std::vector<double> start, Precision precision) const {
    const auto density = [&](std::span<const double> point, NewtonSystem& system) {
      double unused = 0;
      const double value = likelihood_->evaluate(point, system, *job_);
      add_scaled(system.information.values(), 1, prior_->regression().precision.values());
      add_scaled(system.information.values(), std::exp(log_lambda), prior_->penalty().values());
      return value + prior_->log_density(point, log_lambda, system.gradient, unused);
    };
    SplineMode mode{ascend(density, std::move(start), *metric_, precision, *job_), log_lambda,
                    -kInfinity};
    if (std::isnan(mode.top.result.value)) return mode;
    // The climb's last step was taken without a look at its end.
    mode.top.system = NewtonSystem(mode.top.point.size());
    double value = density(mode.top.point, mode.top.system);
    const Matrix root = cholesky_factor(mode.top.system.information);
    for (std::size_t j = 0; j < root.rows(); ++j) value -= std::log(root(j, j));
    if (std::isfinite(value)) mode.log_marginal = value;
    return mode;
  }

  /// Moves towards the top of the parabola through three values.
  SplineMode refined(SplineMode middle, double spacing, Precision precision) const {
    const double below = at(middle.log_lambda - spacing, middle.top.point, precision).log_marginal;
    const double above = at(middle.log_lambda + spacing, middle.top.point, precision).log_marginal;
    const double bend = 2 * middle.log_marginal - below - above;
    if (!std::isfinite(bend)) return middle;
    const double move = std::clamp((above - below) / (2 * std::max(bend, 1e-12)), -1.5, 1.5);
    return at(middle.log_lambda + move * spacing, std::move(middle.top.point), precision);
  }

 private:
  const SplineLikelihood* likelihood_;
  const SplinePrior* prior_;
  const Metric* metric_;
  Job* job_;
};

}  // namespace

SplinePrior::SplinePrior(GaussianPrior regression, std::size_t first_spline,
                         std::size_t differences)
    : regression_(std::move(regression)),
      first_spline_(first_spline),
      stencil_(differences == 2 ? std::vector{1.0, -2.0, 1.0} : std::vector{1.0, -3.0, 3.0, -1.0}),
      penalty_(regression_.centre.size(), regression_.centre.size()) {
  std::vector<double> unit(penalty_.rows());
  for (std::size_t j = first_spline; j < unit.size(); ++j) {
    unit[j] = 1;
    roughness(unit, 1, penalty_.column(j));
    unit[j] = 0;
  }
  for (std::size_t k = 0; k < differences; ++k) {
    const std::size_t j = first_spline + k * (unit.size() - first_spline - 1) / (differences - 1);
    regression_.centre[j] = kTypicalLogHazard;
    regression_.precision(j, j) = std::pow(kLogHazardDeviation, -2);
  }
}

double SplinePrior::roughness(std::span<const double> coefficients, double factor,
                              std::span<double> gradient) const {
  double sum = 0;
  for (std::size_t k = first_spline_; k + stencil_.size() <= penalty_.rows(); ++k) {
    const double difference = dot(stencil_, coefficients.subspan(k));
    sum += difference * difference;
    add_scaled(gradient.subspan(k), factor * difference, stencil_);
  }
  return sum;
}

double SplinePrior::log_density(std::span<const double> coefficients, double log_lambda,
                                std::span<double> gradient, double& by_log_lambda) const {
  const double lambda = std::exp(log_lambda);
  const double cost = lambda * roughness(coefficients, -lambda, gradient) / 2;
  const double power =
      static_cast<double>(penalty_.rows() - first_spline_ + 1 - stencil_.size()) / 2;
  const double z = (log_lambda - kTypicalLogLambda) / kLogLambdaDeviation;
  by_log_lambda += power - cost - z / kLogLambdaDeviation;
  return regression_.log_density(coefficients, gradient) + power * log_lambda - cost - z * z / 2;
}

// The posterior of lambda can have two peaks: one at a parabola, and one at a bent curve.
SplineMode best_spline_mode(const SplineLikelihood& likelihood, const SplinePrior& prior,
                            std::vector<double> start, const Metric& metric, Job& job) {
  const ModeSearch search(likelihood, prior, metric, job);
  SplineMode best{{{}, NewtonSystem()}, 0, -kInfinity};
  for (double log_lambda = kSmoothest; log_lambda >= kRoughest; log_lambda -= kCoarseSpacing) {
    SplineMode mode = search.at(log_lambda, start, Precision::rough);
    if (std::isinf(mode.log_marginal)) continue;
    if (mode.log_marginal < best.log_marginal - kHopelessFall) break;
    start = mode.top.point;
    if (mode.log_marginal > best.log_marginal) best = std::move(mode);
  }
  if (std::isinf(best.log_marginal))
    fail(Fault::fit,
         "The posterior has no peak that could be found. Check the offsets for extreme values.");
  for (const double spacing : {0.8, 0.4, 0.1})
    best = search.refined(std::move(best), spacing, Precision::close);
  return search.at(best.log_lambda, std::move(best.top.point), Precision::full);
}

}  // namespace plateau
