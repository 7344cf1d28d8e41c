#include "estimators/penalised/firth.hpp"

#include <algorithm>
#include <cmath>

#include "estimators/fit.hpp"

namespace plateau {
namespace {

/// So that a group seen only on the plateau still stands in the risk sets.
constexpr double kLeastChance = 0.01;

/// Some columns, with what can be said of X' diag(weights) X.
class Columns {
 public:
  Columns(std::vector<const double*> columns, std::size_t rows, const BlockKernels& kernels)
      : columns_(std::move(columns)), rows_(rows), kernels_(&kernels) {}

  std::size_t size() const { return columns_.size(); }
  const double* operator[](std::size_t j) const { return columns_[j]; }

  /// Adds to the lower triangle of the block of `sum` that starts at `first`.
  void add_cross(std::span<const double> weights, Matrix& sum, std::size_t first = 0) const {
    for_each_block({0, rows_}, [&](Range rows) {
      kernels_->add_cross({columns_, rows}, &weights[rows.begin], {columns_, rows},
                          {&sum, first, first});
    });
  }

  void add_dots(std::span<const double> weights, double* sums) const {
    for_each_block({0, rows_}, [&](Range rows) {
      kernels_->add_dots({columns_, rows}, &weights[rows.begin], sums);
    });
  }

  /// The rows, each multiplied by the inverse of a Cholesky factor.
  Matrix whitened(const Matrix& root) const {
    Matrix white(rows_, size());
    for (std::size_t j = 0; j < size(); ++j) {
      const std::span<double> column = white.column(j);
      add_scaled(column, 1 / root(j, j), {columns_[j], rows_});
      for (std::size_t k = 0; k < j; ++k)
        add_scaled(column, -root(j, k) / root(j, j), white.column(k));
    }
    return white;
  }

 private:
  std::vector<const double*> columns_;
  std::size_t rows_;
  const BlockKernels* kernels_;
};

Buffer<double> squared_lengths(const Matrix& rows) {
  Buffer<double> sums(rows.rows(), 0.0);
  for (std::size_t j = 0; j < rows.columns(); ++j) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += rows(i, j) * rows(i, j);
  }
  return sums;
}

/// Minus infinity if the matrix has lost rank.
double half_log_determinant(const Matrix& root) {
  double sum = 0;
  for (std::size_t j = 0; j < root.rows(); ++j) sum += std::log(root(j, j));
  return sum;
}

/// Returns the bonus, and adds its gradient to `system` if there is one. The curvature added is
/// that of giving each row its leverage in pseudo-patients, which is exact for a factor alone.
double logistic_bonus(const DesignMatrix& design, std::span<const double> predictor,
                      NewtonSystem* system) {
  const Columns x(design.predictors()[0].columns, design.row_count(), design.kernels());
  Buffer<double> cure(predictor.size());
  Buffer<double> variance(predictor.size());
  Buffer<double> weights(predictor.size());
  for (std::size_t i = 0; i < cure.size(); ++i) {
    cure[i] = cure_probability(Link::logit, predictor[i]);
    variance[i] = cure[i] * cure_probability(Link::logit, -predictor[i]);
    weights[i] = design.weights()[i] * variance[i];
  }
  Matrix information(x.size(), x.size());
  x.add_cross(weights, information);
  const Matrix root = cholesky_factor(information);
  if (system == nullptr) return half_log_determinant(root);

  const Buffer<double> lengths = squared_lengths(x.whitened(root));
  for (std::size_t i = 0; i < cure.size(); ++i) {
    const double leverage = weights[i] * lengths[i];
    cure[i] = leverage * (cure[i] - 0.5);
    variance[i] *= leverage;
  }
  x.add_dots(cure, system->gradient.data());
  x.add_cross(variance, system->information);
  return half_log_determinant(root);
}

/// The risk sets of Cox's partial likelihood at given hazard ratios.
class RiskSets {
 public:
  RiskSets(const RiskTable& steps, const Columns& x, Buffer<double> risks,
           const BlockKernels& kernels)
      : steps_(&steps),
        x_(&x),
        risks_(std::move(risks)),
        totals_(steps.size(), 1.0),
        means_(steps.size(), x.size()),
        centres_(columns_of(means_), steps.size(), kernels) {
    const Buffer<double> ones(risks_.size(), 1.0);
    totals_ = mean_of(ones.data());
    for (std::size_t j = 0; j < x.size(); ++j)
      std::ranges::copy(mean_of(x[j]), means_.column(j).begin());
  }

  /// Adds the sum over the steps of `weights` times the covariance of the risk set.
  void add_covariances(std::span<const double> weights, Matrix& sum, std::size_t first) const {
    x_->add_cross(exposures(weights), sum, first);
    Buffer<double> negated(weights.size(), 0.0);
    add_scaled(negated, -1, weights);
    centres_.add_cross(negated, sum, first);
  }

  // With y whitened, and Q = |y - mean y|^2, the gradient is half the sum of d Cov(Q, x).
  void add_derivatives(const Matrix& root, double sign, std::size_t first,
                       NewtonSystem& system) const {
    const Matrix white = x_->whitened(root);
    const Matrix white_means = centres_.whitened(root);
    const Buffer<double> lengths = squared_lengths(white);
    const Buffer<double> mean_lengths = mean_of(lengths.data());
    Buffer<double> constants = squared_lengths(white_means);
    Buffer<double> leverages(steps_->size());
    for (std::size_t k = 0; k < constants.size(); ++k) {
      leverages[k] = steps_->events[k] * (mean_lengths[k] - constants[k]);
      constants[k] = steps_->events[k] * constants[k] - leverages[k];
    }
    Buffer<double> pulls = exposures(constants);
    const auto add_pulls = [&](double factor, std::span<const double> by_row,
                               std::span<const double> by_step) {
      const Buffer<double> exposed = exposures(by_step);
      for (std::size_t i = 0; i < pulls.size(); ++i) pulls[i] += factor * by_row[i] * exposed[i];
    };
    add_pulls(1, lengths, steps_->events);
    for (std::size_t j = 0; j < x_->size(); ++j) {
      std::ranges::transform(steps_->events, white_means.column(j), constants.begin(),
                             std::multiplies());
      add_pulls(-2, white.column(j), constants);
    }
    for (double& pull : pulls) pull *= sign / 2;
    x_->add_dots(pulls, &system.gradient[first]);
    add_covariances(leverages, system.information, first);
  }

 private:
  Buffer<double> mean_of(const double* values) const {
    Buffer<double> means(steps_->size());
    double sum = 0;
    for (std::size_t k = means.size(), row = risks_.size(); k-- > 0;) {
      for (; row > steps_->first_row[k]; --row) sum += risks_[row - 1] * values[row - 1];
      means[k] = sum / totals_[k];
    }
    return means;
  }

  /// For each row, the sum of `weights` times its share of each risk set that it is in.
  Buffer<double> exposures(std::span<const double> weights) const {
    Buffer<double> result(risks_.size());
    double sum = 0;
    for (std::size_t row = 0, k = 0; row < result.size(); ++row) {
      for (; k < weights.size() && steps_->first_row[k] <= row; ++k) sum += weights[k] / totals_[k];
      result[row] = risks_[row] * sum;
    }
    return result;
  }

  const RiskTable* steps_;
  const Columns* x_;
  Buffer<double> risks_;
  Buffer<double> totals_;
  Matrix means_;
  Columns centres_;
};

class FirthPenalty final : public Steering {
 public:
  FirthPenalty(const Engine& engine, const OrderedOutcomes& rows)
      : design_(&engine.design()),
        has_cure_(engine.outline().has_cure()),
        metric_(design_->gram(), engine.patients()),
        steps_(make_risk_table(rows)),
        at_risk_(rows.weight.begin(), rows.weight.end()) {
    const Model& model = engine.outline();
    const std::vector<DesignColumn>& latency =
        model.encoding.designs[model.latency_design()].columns;
    skipped_ = !latency.empty() && latency[0].is_intercept() ? 1 : 0;
    sign_ = model.latency && model.latency->more_is_later() ? -1 : 1;
    if (model.structure != Structure::mixture) return;
    // A censored row counts by its chance of being uncured, on the Kaplan-Meier curve.
    for (std::size_t row = 0, passed = 0; row < at_risk_.size(); ++row) {
      while (passed < steps_.size() && steps_.time[passed] <= rows.time[row]) ++passed;
      if (rows.event[row] != 0 || steps_.survival.back() == 0) continue;
      at_risk_[row] *=
          std::max(kLeastChance,
                   1 - steps_.survival.back() / (passed == 0 ? 1 : steps_.survival[passed - 1]));
    }
  }

  double cost(std::span<const double> coefficients) const override {
    return -bonus(coefficients, nullptr);
  }

  Direction plan(NewtonSystem& system, std::span<const double> coefficients) const override {
    bonus(coefficients, &system);
    return metric_.newton_direction(system.information, system.gradient);
  }

 private:
  double bonus(std::span<const double> coefficients, NewtonSystem* system) const {
    const std::size_t latency = has_cure_ ? 1 : 0;
    const HeldPredictors held(*design_, coefficients, latency + 1);
    const double incidence = has_cure_ ? logistic_bonus(*design_, held.values(0), system) : 0;

    const PredictorColumns& part = design_->predictors()[latency];
    const Columns x(
        {part.columns.begin() + static_cast<std::ptrdiff_t>(skipped_), part.columns.end()},
        design_->row_count(), design_->kernels());
    if (x.size() == 0) return incidence;
    Buffer<double> risks(at_risk_.size());
    design_->kernels().scale_by_exp(at_risk_.data(), held.values(latency).data(), sign_, 300,
                                    risks.size(), risks.data());
    const RiskSets sets(steps_, x, std::move(risks), design_->kernels());
    Matrix information(x.size(), x.size());
    sets.add_covariances(steps_.events, information, 0);
    const Matrix root = cholesky_factor(information);
    if (system != nullptr)
      sets.add_derivatives(root, sign_, part.first_coefficient + skipped_, *system);
    return incidence + half_log_determinant(root);
  }

  const DesignMatrix* design_;
  bool has_cure_;
  Metric metric_;
  RiskTable steps_;
  Buffer<double> at_risk_;
  std::size_t skipped_ =
      0;  ///< the latency's intercept, which a partial likelihood has no part for
  double sign_ = 1;
};

/// A group with no event may all be cured, and then says nothing of when the uncured have it. The
/// penalty alone would set its latency coefficient, so that term is dropped.
Warnings drop_terms_without_events(const Engine& engine, std::span<const double> event,
                                   Encoding& encoding) {
  const DesignMatrix& design = engine.design();
  Design& latency = encoding.designs[1];
  const Buffer<double> ones(design.row_count(), 1.0);
  std::vector<const double*> columns = design.predictors()[1].columns;
  const std::size_t added = latency.spec.baseline_is_intercept ? 1 : 0;
  columns.insert(columns.begin(), added, ones.data());
  Matrix gram(columns.size(), columns.size());
  Columns(columns, design.row_count(), design.kernels()).add_cross(event, gram);
  gram.mirror_lower();
  const std::vector<Dependence> dependence = find_dependence(gram);
  Warnings warnings;
  for (std::size_t j = latency.columns.size(); j-- > 0;) {
    if (!dependence[added + j].determined) continue;
    warnings.push_back(
        {"no_events_in_term", concat("Term ", latency.columns[j].name,
                                     " was dropped from latency: it does not vary, or follows from "
                                     "the others, among the patients with the event.")});
    latency.columns.erase(latency.columns.begin() + static_cast<std::ptrdiff_t>(j));
  }
  return warnings;
}

void check_suits_firth(const Model& outline) {
  if (!outline.latency && outline.setting(kLatencyModel) != "cox")
    fail(Fault::option, "Option penalty cannot be firth with latency_model ",
         outline.setting(kLatencyModel), ".");
  if (outline.has_cure() && outline.link != Link::logit)
    fail(Fault::option, "Option penalty cannot be firth with a link other than logit.");
  const Design& latency = outline.encoding.designs[outline.latency_design()];
  if (!latency.has_constant && !latency.columns.empty())
    fail(Fault::option,
         "Option penalty cannot be firth with a latency formula that has no intercept.");
}

}  // namespace

Model fit_firth(const Table& data, OptionReader& options, Job& job, const Refit& refit) {
  constexpr std::string_view kPurpose = " with penalty firth";
  constexpr std::string_view kUser = "Option penalty firth";
  std::unique_ptr<Engine> engine = make_engine(data, options, job, refit, kPurpose);
  check_suits_firth(engine->outline());
  Refit narrower = refit;
  Encoding encoding = engine->outline().encoding;
  narrower.encoding = &encoding;
  Warnings dropped;
  if (engine->outline().has_cure())
    dropped = drop_terms_without_events(*engine, engine->plain_outcomes(kUser).event, encoding);
  if (!dropped.empty()) {
    std::ranges::copy_if(engine->sample().warnings, std::back_inserter(dropped),
                         [](const Warning& warning) { return warning.code.ends_with("_term"); });
    engine = make_engine(data, options, job, narrower, kPurpose);
  }
  const FirthPenalty penalty(*engine, engine->plain_outcomes(kUser));
  Model model = engine->fit(&penalty, job);
  std::ranges::copy(dropped, std::back_inserter(model.report.warnings));
  model.report.statistics.add_cell(
      "penalised_loglik",
      model.report.statistics.first_number("loglik") - penalty.cost(model.coefficients));
  return model;
}

}  // namespace plateau
