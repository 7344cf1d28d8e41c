#include "estimators/clustered/equations.hpp"

namespace plateau {

MarginalEquations::MarginalEquations(const MarginalSetting& setting,
                                     std::span<const double> coefficients,
                                     MarginalBaseline& baseline, Job& job)
    : setting_(&setting),
      latency_(setting.engine->outline().latency_design()),
      coefficient_count_(setting.engine->outline().encoding.first_coefficient(latency_ + 1)),
      scores_(setting.clusters.size(), coefficient_count_ + baseline.figure_count()),
      slopes_(scores_.columns(), scores_.columns()) {
  find_residuals(coefficients, baseline);
  std::vector<ExpectedEvents> expected(setting.rows.time.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    expected[i] = {setting.rows.event[i] - parts_[1].residuals[i].value,
                   -parts_[1].residuals[i].slopes[2]};
  baseline.prepare(expected);
  for (std::size_t part = 1 - latency_; part < 2 && !setting.copies.empty(); ++part)
    find_correlation(part, baseline);
  job.for_each_of(scores_.columns(), expected.size() * scores_.columns(),
                  [&](std::size_t j) { fill_equation(j, baseline); });
}

void MarginalEquations::find_residuals(std::span<const double> coefficients,
                                       const MarginalBaseline& baseline) {
  const HeldPredictors held(setting_->engine->design(), coefficients, latency_ + 1);
  const std::span<const double> event = setting_->rows.event;
  for (std::size_t i = 0; i < event.size(); ++i) {
    const double log_odds = latency_ == 0 ? kInfinity : held.values(0)[i];
    const double log_ratio = held.values(latency_)[i];
    const double hazard = std::min(1e100, std::exp(log_ratio + baseline.log_value(i)));
    const double p = cure_probability(Link::logit, -log_odds);
    const double w = event[i] != 0 ? 1 : cure_probability(Link::logit, hazard - log_odds);
    const double doubt = w * (1 - w);
    parts_[0].residuals.push_back({w - p,
                                   std::sqrt(p * (1 - p)),
                                   {doubt - p * (1 - p), -doubt * hazard, -doubt * hazard},
                                   {0.5 - p, 0, 0}});
    const double expected = w * hazard;
    const double growth = 1 - (1 - w) * hazard;  // of its log, in the log hazard
    Residual latency{event[i] - expected,
                     std::sqrt(p),
                     {-expected * (1 - w), -expected * growth, -expected * growth},
                     {(1 - p) / 2, 0, 0}};
    if (setting_->form == Equations::geecure) {
      latency.scale = std::exp(log_ratio / 2);
      latency.log_scale_slopes = {0, 0.5, 0};
    } else if (setting_->form == Equations::geecure2) {
      latency.scale = std::sqrt(expected);
      latency.log_scale_slopes = {(1 - w) / 2, growth / 2, growth / 2};
    }
    parts_[1].residuals.push_back(latency);
  }
}

// The mean product of two standardised residuals in a cluster, over their mean square.
void MarginalEquations::find_correlation(std::size_t index, const MarginalBaseline& baseline) {
  Part& part = parts_[index];
  const bool is_by_ratio = index == 1 && setting_->form == Equations::geecure;
  const Clusters& clusters = setting_->clusters;
  part.sums.resize(clusters.size());
  std::vector<double> sizes(clusters.size());
  std::vector<double> sums(clusters.size());
  double squares = 0;
  for (std::size_t i = 0; i < part.residuals.size(); ++i) {
    const Residual& residual = part.residuals[i];
    const double value =
        is_by_ratio ? (setting_->rows.event[i] != 0 ? std::exp(-baseline.log_value(i)) : 0) /
                              residual.scale -
                          residual.scale
                    : residual.standardised();
    part.sums[clusters.of_row[i]] += residual.standardised();
    sums[clusters.of_row[i]] += value;
    ++sizes[clusters.of_row[i]];
    squares += setting_->rows.weight[i] * value * value;
  }
  const double spent =
      is_by_ratio
          ? static_cast<double>(setting_->engine->design().predictors()[latency_].columns.size())
          : 0;
  double products = -squares / 2;
  double pairs = is_by_ratio ? 1 - spent : 0;
  for (std::size_t c = 0; c < sums.size(); ++c) {
    products += setting_->copies[c] * sums[c] * sums[c] / 2;
    pairs += setting_->copies[c] * sizes[c] * (sizes[c] - 1) / 2;
  }
  const double found =
      pairs > 0 ? products / pairs / (squares / (dot(setting_->copies, sizes) - spent)) : 0;
  part.correlation = std::clamp(found, -0.9 / std::max(1.0, std::ranges::max(sizes) - 1), 0.99);
  for (const double size : sizes)
    part.shares.push_back(part.correlation / (1 + (size - 1) * part.correlation));
}

void MarginalEquations::add_covariate(const Part& part, const double* column, double origin,
                                      std::span<double> scores,
                                      std::array<Buffer<double>, 3>& slopes) const {
  const Buffer<uint32_t>& cluster = setting_->clusters.of_row;
  std::vector<double> scaled(part.shares.size());
  for (std::size_t i = 0; i < cluster.size() && !scaled.empty(); ++i)
    scaled[cluster[i]] += (column[i] + origin) * part.residuals[i].scale;
  for (std::size_t i = 0; i < cluster.size(); ++i) {
    const Residual& residual = part.residuals[i];
    const double weight = setting_->rows.weight[i];
    const double x = column[i] + origin;
    scores[cluster[i]] += weight * x * residual.value;
    for (std::size_t v = 0; v < slopes.size(); ++v) slopes[v][i] = weight * x * residual.slopes[v];
    if (scaled.empty() || residual.scale == 0) continue;
    const double by_residual = weight * part.shares[cluster[i]] * scaled[cluster[i]];
    const double by_scale =
        weight * part.shares[cluster[i]] * part.sums[cluster[i]] * x * residual.scale;
    scores[cluster[i]] -= by_residual * residual.standardised();
    for (std::size_t v = 0; v < slopes.size(); ++v)
      slopes[v][i] -=
          by_residual * residual.slopes[v] / residual.scale +
          (by_scale - by_residual * residual.standardised()) * residual.log_scale_slopes[v];
  }
}

void MarginalEquations::fill_equation(std::size_t index, const MarginalBaseline& baseline) {
  const DesignMatrix& design = setting_->engine->design();
  const std::span<double> scores = scores_.column(index);
  std::array<Buffer<double>, 3> slopes;
  slopes.fill(Buffer<double>(design.row_count(), 0.0));
  if (index < coefficient_count_) {
    const std::size_t predictor =
        index < design.predictors()[latency_].first_coefficient ? 0 : latency_;
    const std::size_t j = index - design.predictors()[predictor].first_coefficient;
    const double origin =
        setting_->form == Equations::centred
            ? 0
            : setting_->engine->outline().encoding.designs[predictor].columns[j].centre;
    add_covariate(parts_[predictor == latency_ ? 1 : 0], design.predictors()[predictor].columns[j],
                  origin, scores, slopes);
  } else {
    slopes[2].clear();
    slopes_(index, index) = -1;
  }
  const BaselineCorrection correction = baseline.correct(slopes[2], index - coefficient_count_);
  for (std::size_t i = 0; i < design.row_count(); ++i) {
    const Residual& residual = parts_[1].residuals[i];
    const double event = setting_->rows.event[i];
    const double by_expected = setting_->rows.weight[i] * correction.by_expected[i];
    scores[setting_->clusters.of_row[i]] +=
        setting_->rows.weight[i] * event * correction.by_event[i] -
        by_expected * (event - residual.value);
    for (const std::size_t v : {0U, 1U}) slopes[v][i] += by_expected * residual.slopes[v];
  }
  for_each_block({0, design.row_count()}, [&](Range rows) {
    for (std::size_t p = 0; p <= latency_; ++p)
      design.add_gradient(p, rows, &slopes[p + 1 - latency_][rows.begin], slopes_.column(index));
  });
}

std::vector<double> MarginalEquations::newton_step() const {
  std::vector<double> shortfalls(scores_.columns());
  for (std::size_t j = 0; j < shortfalls.size(); ++j)
    shortfalls[j] = -std::reduce(scores_.column(j).begin(), scores_.column(j).end());
  return multiplied(inverse_of(transposed(slopes_)), shortfalls);
}

Matrix MarginalEquations::sandwich() const {
  const std::vector<const double*> columns = columns_of(scores_);
  Matrix products(columns.size(), columns.size());
  for_each_block({0, scores_.rows()}, [&](Range rows) {
    BlockValues weights = kOnes;
    for (std::size_t c = rows.begin; c < rows.end && !setting_->copies.empty(); ++c)
      weights[c - rows.begin] = 1 / setting_->copies[c];
    setting_->engine->design().kernels().add_cross({columns, rows}, weights.data(), {columns, rows},
                                                   {&products, 0, 0});
  });
  products.mirror_lower();
  return congruent(inverse_of(transposed(slopes_)), products);
}

}  // namespace plateau
