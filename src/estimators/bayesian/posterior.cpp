#include "estimators/bayesian/posterior.hpp"

#include "estimators/cure_fraction.hpp"

namespace plateau {
namespace {

class SmoothWalker final : public Walker {
 public:
  SmoothWalker(const SmoothPosterior& posterior, RandomStream& random)
      : posterior_(&posterior),
        sampler_(
            [&posterior](std::span<const double> point, std::span<double> gradient) {
              return posterior.log_density(point, gradient, {});
            },
            posterior.launch(), random) {}

  NoUTurn& sampler() override { return sampler_; }
  StepTally step(RandomStream& random) override { return sampler_.step(random); }
  std::vector<double> draw() const override { return posterior_->draw_at(sampler_.point()); }

 private:
  const SmoothPosterior* posterior_;
  NoUTurn sampler_;
};

}  // namespace

void RowEffects::shift(std::size_t part, Range rows, BlockValues& predictors) const {
  if (values.empty()) return;
  const double* own = &values[part * values.size() / 2];
  for (std::size_t i = 0; i < rows.size(); ++i) predictors[i] += own[region[rows.begin + i]];
}

void RowEffects::collect(std::size_t part, Range rows, const BlockValues& scores) const {
  if (slopes.empty()) return;
  double* own = &slopes[part * slopes.size() / 2];
  for (std::size_t i = 0; i < rows.size(); ++i) own[region[rows.begin + i]] += scores[i];
}

std::unique_ptr<Walker> SmoothPosterior::start_chain(RandomStream& random) const {
  return std::make_unique<SmoothWalker>(*this, random);
}

Groundwork groundwork_of(const PlainRows& plain) {
  return {&plain.outline,    &plain.sample, &plain.design,
          plain.sorted.rows, plain.event,   plain.design.weights()};
}

Model plain_model_at(const Posterior& posterior, const PlainRows& plain,
                     std::span<const double> draw, const NewtonResult& result, Job& job) {
  Model model = plain.outline;
  model.coefficients.assign(draw.data(), draw.data() + posterior.coefficient_count());
  model.uncertainty = Uncertainty::unknown();
  posterior.install(draw, model);
  plain.report(result, {}, model, job);
  return model;
}

DensityShape shape_from(const Matrix& information, const Metric& metric) {
  PrincipalAxes axes = metric.axes_of(information);
  for (std::size_t j = 0; j < axes.curvatures.size(); ++j) {
    const double curvature = std::max(std::abs(axes.curvatures[j]), 1e-3 / metric.total_weight());
    for (double& entry : axes.directions.column(j)) entry /= std::sqrt(curvature);
  }
  return {cholesky_factor(product(axes.directions, transposed(axes.directions)))};
}

double mean_cure(const Groundwork& ground, std::span<const double> coefficients,
                 const RowEffects& effects, double shift, Isa isa) {
  double sum = 0;
  double total = 0;
  for_each_block({0, ground.design->row_count()}, [&](Range rows) {
    BlockValues cure;
    BlockValues unused;
    ground.design->evaluate(0, rows, coefficients, cure.data());
    effects.shift(0, rows, cure);
    add_scaled(cure, shift, std::span(kOnes).first(rows.size()));
    PLATEAU_DISPATCH(isa, compiled_cure_probabilities)(ground.outline->link, rows.size(), cure,
                                                       unused);
    const std::span<const double> weights = ground.patient_weights.subspan(rows.begin, rows.size());
    sum += std::transform_reduce(weights.begin(), weights.end(), cure.begin(), 0.0);
    total += std::reduce(weights.begin(), weights.end());
  });
  return sum / total;
}

}  // namespace plateau
