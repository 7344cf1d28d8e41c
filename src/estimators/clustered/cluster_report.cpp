#include "estimators/clustered/cluster_report.hpp"

#include "estimators/fit_report.hpp"
#include "model/ensemble.hpp"
#include "table/row_writer.hpp"

namespace plateau {
namespace {

constexpr std::size_t kRowsForCureInterval = 2'000;

CureFraction spread_of(double estimate, std::vector<double> values, double level) {
  std::ranges::sort(values);
  return {estimate,
          weighted_deviation(values, std::vector(values.size(), 1.0)),
          {std::min(estimate, percentile(values, (1 - level) / 2)),
           std::max(estimate, percentile(values, (1 + level) / 2))}};
}

/// The mean over some rows, of which every `stride`-th is enough. Without a `cluster`, it is
/// marginal.
double mean_cure_of(const Model& model, const DesignMatrix& design, Range rows, double cluster,
                    std::size_t stride) {
  LatencyState patient(nullptr);
  patient.cluster = cluster;
  double sum = 0;
  double count = 0;
  for_each_block(rows, [&](Range block) {
    BlockValues predictors;
    design.evaluate(0, block, model.coefficients, predictors.data());
    for (std::size_t i = 0; i < block.size(); i += stride) {
      const double weight = design.weights()[block.begin + i];
      count += weight;
      patient.incidence = predictors[i];
      sum += weight * cure_probability(model.link, model.surface->predictor(patient));
    }
  });
  return sum / count;
}

CureFraction cure_among(const Model& model, const DesignMatrix& design, Range rows,
                        double cluster) {
  if (!model.has_cure()) return {};
  const std::size_t stride = std::min(
      kBlockRows,
      rows.size() / (std::isnan(cluster) ? kRowsForCureInterval / 10 : kRowsForCureInterval) + 1);
  const double estimate = mean_cure_of(model, design, rows, cluster, 1);
  if (model.ensemble.empty()) return {estimate, kMissing, {}};
  const double shift = estimate - mean_cure_of(model, design, rows, cluster, stride);
  std::vector<double> values;
  values.reserve(model.ensemble.size());
  for (const Model& member : model.ensemble)
    values.push_back(
        std::clamp(mean_cure_of(member, design, rows, cluster, stride) + shift, 0.0, 1.0));
  return spread_of(estimate, std::move(values), model.level());
}

Table cluster_table(const ClusteredRows& rows, const EffectsDraw& estimate,
                    std::span<const EffectsDraw> draws, const Model& model) {
  std::vector<CureFraction> cures(rows.clusters().size());
  rows.likelihood().job().for_each(cures.size(), [&](std::size_t c) {
    cures[c] = cure_among(model, rows.likelihood().design(), rows.rows_of(c), as_number(c));
  });
  RowWriter table({words("cluster"), "n", "events", "incidence_effect", "incidence_se",
                   "latency_effect", "latency_se", "cure", "lower", "upper"});
  for (std::size_t c = 0; c < cures.size(); ++c) {
    const auto error = [&](double Shifts::* part) {
      std::vector<double> values(draws.size());
      std::ranges::transform(draws, values.begin(),
                             [&](const EffectsDraw& draw) { return draw.clusters[c].*part; });
      return weighted_deviation(values, std::vector(values.size(), 1.0));
    };
    const std::span<const double> events =
        std::span(rows.likelihood().outcomes().event)
            .subspan(rows.rows_of(c).begin, rows.rows_of(c).size());
    table.add({model.cluster->labels[c], as_number(events.size()),
               std::reduce(events.begin(), events.end()), estimate.clusters[c].incidence,
               error(&Shifts::incidence), estimate.clusters[c].latency, error(&Shifts::latency),
               cures[c].estimate, cures[c].interval.lower, cures[c].interval.upper});
  }
  return table.finish();
}

}  // namespace

void add_cluster_effects(const ClusteredRows& rows, const EffectsDraw& estimate,
                         std::span<const EffectsDraw> draws, Model& model) {
  std::vector<Model> ensemble;
  for (const EffectsDraw& draw : draws)
    FrailCurves::install(draw.root, draw.clusters,
                         ensemble.emplace_back(member_at(model, draw.coefficients)));
  model.ensemble = std::move(ensemble);
  FrailCurves::install(estimate.root, estimate.clusters, model);
  model.cluster = rows.as_input();
  model.report.statistics.set_cell("clusters", as_number(rows.clusters().size()));
  model.report.tables["clusters"] = cluster_table(rows, estimate, draws, model);
  if (model.has_cure())
    report_cure(cure_among(model, rows.weighted_design(), {0, rows.weighted_design().row_count()},
                           kMissing),
                model);
}

}  // namespace plateau
