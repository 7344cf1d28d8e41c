#include "estimators/cure_fraction.hpp"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

struct CureSums {
  std::vector<double> gradient;
  double weight = 0;
  double cure = 0;
  double squares = 0;
};

CureSums sum_rows(const Model& model, const DesignMatrix& design, std::span<const double> weights,
                  Range chunk, Isa isa) {
  CureSums sums{std::vector<double>(model.coefficients.size())};
  for_each_block(chunk, [&](Range rows) {
    BlockValues cure;
    BlockValues slope;
    design.evaluate(0, rows, model.coefficients, cure.data());
    PLATEAU_DISPATCH(isa, compiled_cure_probabilities)(model.link, rows.size(), cure, slope);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double weight = weights[rows.begin + i];
      sums.weight += weight;
      sums.cure += weight * cure[i];
      sums.squares += weight * cure[i] * cure[i];
      slope[i] *= weight;
    }
    design.add_gradient(0, rows, slope.data(), sums.gradient);
  });
  return sums;
}

}  // namespace

CureFraction overall_cure(const Model& model, const DesignMatrix& design,
                          std::span<const double> weights, Job& job) {
  const std::size_t grain = chunk_rows(design.row_count(), 0);
  std::vector<CureSums> parts((design.row_count() + grain - 1) / grain);
  job.for_ranges(design.row_count(), grain, [&](Range chunk) {
    parts[chunk.begin / grain] = sum_rows(model, design, weights, chunk, choose_isa(job.simd()));
  });
  CureSums total{std::vector<double>(model.coefficients.size())};
  for (const CureSums& part : parts) {
    add_scaled(total.gradient, 1, part.gradient);
    total.weight += part.weight;
    total.cure += part.cure;
    total.squares += part.squares;
  }
  for (double& derivative : total.gradient) derivative /= total.weight;

  const double mean = total.cure / total.weight;
  const double spread = std::max(0.0, total.squares / total.weight - mean * mean);
  const double error = model.uncertainty.standard_error(total.gradient, spread / total.weight);
  const double predictor = predictor_for_cure(model.link, mean);
  const double margin = two_sided_z(model.level()) * error /
                        (-mean * log_incidence(model.link, predictor).upper.slope);
  return {mean,
          error,
          {cure_probability(model.link, predictor + margin),
           cure_probability(model.link, predictor - margin)}};
}

}  // namespace plateau
