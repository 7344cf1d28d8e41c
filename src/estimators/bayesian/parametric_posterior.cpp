#include "estimators/bayesian/parametric_posterior.hpp"

#include "estimators/parametric/fit.hpp"
#include "estimators/parametric/overview.hpp"
#include "numerics/ascent.hpp"

namespace plateau {
namespace {

/// The weight of the logs that keep the launch clear of a model's bounds.
constexpr double kLaunchBarrier = 1e-3;

constexpr double kLastShape = 3;
constexpr double kLastRate = 0.3;

/// The sampler's coordinates are the coefficients, with two exceptions. Where H holds a factor
/// t^power, the intercept is that for time in units of a typical event time. And a monotone
/// spline's coefficients are on the log scale.
class ParametricPosterior final : public SmoothPosterior {
 public:
  ParametricPosterior(std::unique_ptr<Engine> engine, const PriorWishes& wishes, Job& job)
      : SmoothPosterior({&engine->outline(), &engine->sample(), &engine->design(),
                         engine->table_rows(), pieces_of(*engine).outcomes->event,
                         engine->unit_weights(0)}),
        engine_(std::move(engine)),
        likelihood_(pieces_of(*engine_).form, engine_->design(), *pieces_of(*engine_).outcomes,
                    job),
        events_(wishes.times.value_or(pieces_of(*engine_).events)),
        first_log_(family().is_monotone() ? intercept_of(1) : coefficient_count()) {
    const std::vector<Start> starts = family().info().starts(events_, family().knots());
    Matrix coupling = predictor_coupling(likelihood_.form(), sample_times(family(), events_));
    const std::size_t first = engine_->outline().latency_design();
    for (std::size_t p = first; (has_power() || family().is_monotone()) && p < coupling.rows();
         ++p) {
      std::ranges::fill(coupling.column(p), 0.0);
      coupling(p, p) = 1;
    }
    const Metric metric(engine_->design().gram(coupling), engine_->patients());
    for (std::size_t p = first + 1; family().is_monotone() && p < coupling.rows(); ++p)
      coupling(p, p) = 0;
    prior_ = coefficient_prior(wishes, ground(), coupling, start_point(starts[0]));
    find_launch(starts, metric, job);
  }

  const Launch& launch() const override { return launch_; }

  double log_density(std::span<const double> point, std::span<double> gradient,
                     const RowEffects& effects) const override {
    const std::vector<double> coefficients = draw_at(point);
    const double value =
        sum_rows(coefficients, effects, [&](Range rows, const RowWorkspace& space) {
          for (std::size_t p = 0; p < ground().design->predictors().size(); ++p)
            ground().design->add_gradient(p, rows, space.score[space.first_variable + p].data(),
                                          gradient);
          for (std::size_t part = 0; part < 2; ++part)
            effects.collect(part, rows, space.score[part]);
        });
    pull_back(coefficients, gradient);
    return value + log_prior(point, gradient);
  }

  std::vector<double> draw_at(std::span<const double> point) const override {
    std::vector<double> coefficients(point.begin(), point.end());
    if (has_power()) coefficients[intercept_of(0)] -= unit_shift(point);
    for (double& value : std::span(coefficients).subspan(first_log_)) value = std::exp(value);
    return coefficients;
  }

  void row_values(std::span<const double> draw, const RowEffects& effects,
                  std::span<double> values) const override {
    sum_rows(draw, effects, [&](Range rows, const RowWorkspace& space) {
      std::copy_n(space.values.begin(), rows.size(), &values[rows.begin]);
    });
  }

  std::vector<double> centre_of(const Draws& draws,
                                std::span<const std::size_t> chosen) const override {
    std::vector<double> mean = mean_draw(draws, chosen);
    if (!has_power()) return mean;
    for (const std::size_t k : chosen)
      mean[intercept_of(0)] +=
          (unit_shift(draws.column(k)) - unit_shift(mean)) / static_cast<double>(chosen.size());
    return mean;
  }

  void install(std::span<const double> /*draw*/, Model& model) const override {
    model.latency = engine_->outline().latency;
  }

  Model model_at(std::span<const double> draw, const NewtonResult& result,
                 Job& job) const override {
    return engine_->model_at({{{draw.data(), draw.data() + coefficient_count()}}, result}, job);
  }

 private:
  const Distribution& family() const { return *likelihood_.form().distribution; }
  bool has_power() const { return family().info().has_power_of_time; }
  std::size_t intercept_of(std::size_t parameter) const {
    return ground()
        .design->predictors()[ground().outline->latency_design() + parameter]
        .first_coefficient;
  }
  double unit_shift(std::span<const double> values) const {
    return std::exp(values[intercept_of(1)]) * events_.mean;
  }

  std::vector<double> start_point(const Start& start) const {
    std::vector<double> point =
        blank_values(likelihood_.form(), ground().outline->encoding, start, 0.5);
    if (ground().outline->has_cure() && !engine_->design().predictors()[0].columns.empty())
      point[0] = engine_->blank_start().coefficients[0];
    if (has_power()) point[intercept_of(0)] += unit_shift(point);
    for (double& value : std::span(point).subspan(first_log_)) value = std::log(value);
    return point;
  }

  /// Turns derivatives in the coefficients into those in the sampler's coordinates.
  void pull_back(std::span<const double> coefficients, std::span<double> slopes) const {
    if (has_power()) slopes[intercept_of(1)] -= unit_shift(coefficients) * slopes[intercept_of(0)];
    for (std::size_t j = first_log_; j < coefficients.size(); ++j) slopes[j] *= coefficients[j];
  }

  // The L coefficients of a monotone spline are exponential, with a rate that is itself standard
  // exponential. Without the rate, their density is (1 + their sum)^-(L + 1). That draws the late
  // ones towards 0, and so counts the cured as uncured. With cure, the last is therefore gamma.
  double log_prior(std::span<const double> point, std::span<double> gradient) const {
    double value = prior_.log_density(point, gradient);
    std::span<const double> logs = point.subspan(first_log_);
    if (!logs.empty() && ground().outline->has_cure()) {
      value += kLastShape * logs.back() - kLastRate * std::exp(logs.back());
      gradient.back() += kLastShape - kLastRate * std::exp(logs.back());
      logs = logs.first(logs.size() - 1);
    }
    const double power = static_cast<double>(logs.size()) + 1;
    double total = 1;
    for (const double log : logs) total += std::exp(log);
    for (std::size_t l = 0; l < logs.size(); ++l)
      gradient[first_log_ + l] += 1 - power * std::exp(logs[l]) / total;
    return value + std::reduce(logs.begin(), logs.end()) - power * std::log(total);
  }

  template <class Visit>
  double sum_rows(std::span<const double> coefficients, const RowEffects& effects,
                  Visit visit) const {
    RowWorkspace space(likelihood_.form(), RowWorkspace::Order::first);
    double sum = 0;
    for_each_block({0, ground().design->row_count()}, [&](Range rows) {
      likelihood_.set_predictors(coefficients, rows, space);
      for (std::size_t part = 0; part < 2; ++part)
        effects.shift(part, rows, space.predictors[part]);
      sum += likelihood_.evaluate_rows(rows, likelihood_.form().has_bounds() ? kWallBarrier : 0,
                                       space);
      visit(rows, space);
    });
    return sum;
  }

  /// The information leaves out the bend of the coordinates, but for what that adds, at the mode,
  /// to each log.
  double curved_density(std::span<const double> point, NewtonSystem& system) const {
    const std::vector<double> coefficients = draw_at(point);
    const double value = likelihood_.evaluate(
        coefficients, likelihood_.form().has_bounds() ? kLaunchBarrier : 0, system);
    pull_back(coefficients, system.gradient);
    for (int side = 0; side < 2; ++side) {
      for (std::size_t j = 0; j < point.size(); ++j)
        pull_back(coefficients, system.information.column(j));
      system.information = transposed(system.information);
    }
    add_scaled(system.information.values(), 1, prior_.precision.values());
    for (std::size_t j = first_log_; j < point.size(); ++j)
      system.information(j, j) += j + 1 == point.size() ? kLastShape : 1;
    return value + log_prior(point, system.gradient);
  }

  void find_launch(std::span<const Start> starts, const Metric& metric, Job& job) {
    Ascent best{{}, NewtonSystem(), {-kInfinity}};
    for (const Start& start : starts) {
      Ascent top = ascend([this](std::span<const double> point,
                                 NewtonSystem& system) { return curved_density(point, system); },
                          start_point(start), metric, Precision::close, job);
      if (top.result.value > best.result.value) best = std::move(top);
    }
    if (best.point.empty())
      fail(Fault::fit,
           "The likelihood is not finite at any starting point. Check options prior_time and "
           "knots, and any offsets.");
    launch_ = {std::move(best.point), shape_from(best.system.information, metric)};
  }

  std::unique_ptr<Engine> engine_;
  ParametricLikelihood likelihood_;
  EventTimes events_;
  std::size_t first_log_;
  GaussianPrior prior_;
  Launch launch_;
};

}  // namespace

std::unique_ptr<SmoothPosterior> parametric_posterior(std::unique_ptr<Engine> engine,
                                                      const PriorWishes& wishes, Job& job) {
  return std::make_unique<ParametricPosterior>(std::move(engine), wishes, job);
}

}  // namespace plateau
