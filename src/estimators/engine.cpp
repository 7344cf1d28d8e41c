#include "estimators/engine.hpp"

namespace plateau {
namespace {

Buffer<double> evaluate_predictor(const DesignMatrix& design, std::size_t predictor,
                                  std::span<const double> coefficients) {
  PredictorColumns used{{}, design.predictors()[predictor].offsets};
  std::vector<double> values;
  std::size_t index = design.predictors()[predictor].first_coefficient;
  for (const double* column : design.predictors()[predictor].columns) {
    if (coefficients[index++] == 0) continue;
    used.columns.push_back(column);
    values.push_back(coefficients[index - 1]);
  }
  const DesignMatrix narrow(design, {used});
  Buffer<double> result(design.row_count());
  for_each_block({0, result.size()},
                 [&](Range rows) { narrow.evaluate(0, rows, values, &result[rows.begin]); });
  return result;
}

std::vector<PredictorColumns> hold(const DesignMatrix& design, std::span<const double> coefficients,
                                   std::span<Buffer<double>> values) {
  std::vector<PredictorColumns> predictors = design.predictors();
  for (std::size_t p = 0; p < values.size(); ++p) {
    values[p] = evaluate_predictor(design, p, coefficients);
    predictors[p] = {{}, {values[p].data()}};
  }
  return predictors;
}

}  // namespace

HeldPredictors::HeldPredictors(const DesignMatrix& design, std::span<const double> coefficients,
                               std::size_t count)
    : values_(count), design_(design, hold(design, coefficients, values_)) {}

Peak Engine::profile(FitPoint at, Precision precision, Job& job) const {
  const HeldPredictors held(design(), at.coefficients, design().predictors().size());
  Peak peak =
      climb(held.design(), {{}, std::move(at.jumps)}, Unpenalised(Metric({}, 1)), precision, job);
  peak.point.coefficients = std::move(at.coefficients);
  return peak;
}

}  // namespace plateau
