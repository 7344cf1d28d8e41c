#include "model/clustered_uncertainty.hpp"

#include <cmath>
#include <numeric>

#include "model/coefficients.hpp"
#include "numerics/triangular.hpp"

namespace plateau {
namespace {

constexpr std::size_t kCheckTimes = 16;

/// A row for each replicate that settled: its centred coefficients, then its baseline.
Matrix settled_replicates(const Model& model) {
  const Table& table = model.report.replicates;
  const auto column = [&](std::string_view name) {
    return &table.at(name, "a table of replicates");
  };
  std::vector<const Column*> columns;
  for (const std::string& name : coefficient_names(model.encoding)) columns.push_back(column(name));
  for (const double time : baseline_check_times(model))
    columns.push_back(column(concat(kBaselineColumn, time)));
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    if (column("status")->cell_text(row) == "ok") rows.push_back(row);
  }
  Matrix values(rows.size(), columns.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CoefficientValues given;
    std::vector<double> centred(columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) given[j] = columns[j]->numbers[rows[i]];
    assign_coefficients(model.encoding, given, centred);
    for (std::size_t j = 0; j < columns.size(); ++j) values(i, j) = centred[j];
  }
  return values;
}

/// The baseline's error at one time: its regression on the coefficients' errors, and what is left.
struct BaselineError {
  double cumulative = 0;
  std::vector<double> slopes;
  double variance = 0;
};

/// Between the check times, slopes and variance are taken as linear in the cumulative hazard.
BaselineNoise interpolate(const Model& model, const std::vector<BaselineError>& checked) {
  const std::size_t nodes = model.uncertainty.baseline().carry.size();
  BaselineNoise noise{std::vector<double>(nodes), std::vector<double>(nodes),
                      Matrix(model.coefficients.size(), nodes)};
  std::size_t next = 1;
  double variance_before = 0;
  for (const double time : model.latency->breaks()) {
    const Moment at = model.latency->moment(time);
    if (at.position != std::floor(at.position)) continue;
    while (next + 1 < checked.size() && checked[next].cumulative < at.baseline) ++next;
    const BaselineError& low = checked[next - 1];
    const BaselineError& high = checked[next];
    const double share = (at.baseline - low.cumulative) / (high.cumulative - low.cumulative);
    const auto node = static_cast<std::size_t>(at.position);
    add_scaled(noise.slopes.column(node), 1 - share, low.slopes);
    add_scaled(noise.slopes.column(node), share, high.slopes);
    const double variance = (1 - share) * low.variance + share * high.variance;
    noise.carry[node] = variance < variance_before ? std::sqrt(variance / variance_before) : 1;
    noise.innovation[node] = std::max(0.0, variance - variance_before);
    variance_before = variance;
  }
  return noise;
}

}  // namespace

bool suits_covariance(const Model& model) {
  return model.uncertainty.coverage() == Coverage::everything &&
         (!model.latency->is_stepped() || model.is_plain_cox());
}

std::vector<double> baseline_check_times(const Model& model) {
  const std::span<const double> steps = model.latency->breaks();
  std::vector<double> times(model.latency->is_stepped() && suits_covariance(model)
                                ? std::min(kCheckTimes, steps.size())
                                : 0);
  for (std::size_t k = 0; k < times.size(); ++k)
    times[k] = steps[(k + 1) * steps.size() / times.size() - 1];
  return times;
}

std::vector<double> baseline_of_refit(const Model& model, const Model& refit,
                                      std::span<const double> times) {
  const std::size_t part = model.latency_design();
  const double* slopes = refit.coefficients.data() + refit.encoding.first_coefficient(part);
  const double shift = model.encoding.designs[part].centre_shift(slopes) -
                       refit.encoding.designs[part].centre_shift(slopes);
  std::vector<double> values(times.begin(), times.end());
  for (double& value : values) {
    value = std::exp(shift) *
            refit.latency->moment(std::min(value, refit.latency->breaks().back())).baseline;
  }
  return values;
}

Uncertainty uncertainty_from(const Model& model, const Matrix& joint,
                             std::span<const double> times) {
  const std::size_t size = model.coefficients.size();
  Covariance covariance{Matrix(size, size), Matrix(size, 0)};
  for (std::size_t j = 0; j < size; ++j)
    std::ranges::copy(joint.column(j).first(size), covariance.regular.column(j).begin());

  if (times.empty())
    return {std::move(covariance),
            {},
            suits_covariance(model) ? Coverage::everything : Coverage::coefficients};

  const Matrix root = cholesky_factor(covariance.regular);
  std::vector<BaselineError> checked{{0, std::vector<double>(size), 0}};
  for (const double time : times) {
    const std::span<const double> column = joint.column(size + checked.size() - 1);
    std::vector<double> slopes(column.begin(), column.begin() + static_cast<std::ptrdiff_t>(size));
    forward_solve(root, slopes);
    const double unexplained =
        std::max(0.0, column[size + checked.size() - 1] - dot(slopes, slopes));
    backward_solve(root, slopes);
    checked.push_back({model.latency->moment(time).baseline, slopes, unexplained});
  }
  return {std::move(covariance), interpolate(model, checked)};
}

bool take_uncertainty_from_replicates(Model& model) {
  const Matrix replicates = settled_replicates(model);
  if (model.uncertainty.has_flat_directions() ||
      replicates.rows() < 2 * model.coefficients.size() + 10)
    return false;
  const Matrix joint = covariance_of_columns(replicates);
  if (!std::isfinite(dot(joint.values(), joint.values()))) return false;
  model.uncertainty = uncertainty_from(model, joint, baseline_check_times(model));
  return true;
}

}  // namespace plateau
