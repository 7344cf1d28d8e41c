#include "estimators/accelerated/residuals.hpp"

#include <numeric>

#include "numerics/ranking.hpp"
#include "numerics/triangular.hpp"

namespace plateau {

AftRows::AftRows(const DesignMatrix& design, const Encoding& encoding, std::span<const double> time,
                 std::span<const double> event, Job& job)
    : design_(&design),
      latency_(design, {design.predictors().back()}),
      event_(event),
      job_(&job),
      log_time_(time.size()),
      events_first_(time.size()) {
  std::ranges::transform(time, log_time_.begin(), [](double t) { return std::log(t); });
  std::iota(events_first_.begin(), events_first_.end(), 0U);
  std::ranges::stable_partition(events_first_, [&](uint32_t row) { return event[row] != 0; });
  fit_least_squares(encoding);
}

void AftRows::fit_least_squares(const Encoding& encoding) {
  const std::size_t size = latency_.coefficient_count();
  const std::vector<double> zeros(size);
  // The columns are a constant, the latency's, and log time less any offset.
  std::vector<const double*> columns = latency_.predictors()[0].columns;
  Buffer<double> response(log_time_.size());
  const Buffer<double> constant(log_time_.size(), 1.0);
  columns.insert(columns.begin(), constant.data());
  columns.push_back(response.data());
  Matrix sums(size + 2, size + 2);
  for_each_block({0, response.size()}, [&](Range rows) {
    BlockValues weights;
    latency_.evaluate(0, rows, zeros, weights.data());
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      response[i] = log_time_[i] - log_time_[events_first_[0]] - weights[i - rows.begin];
      weights[i - rows.begin] = event_[i] * latency_.weights()[i];
    }
    latency_.kernels().add_cross({columns, rows}, weights.data(), {columns, rows}, {&sums, 0, 0});
  });
  sums.mirror_lower();
  const std::vector<Dependence> dependence = find_dependence(sums);
  for (std::size_t j = 0; j < size; ++j) {
    if (!dependence[j + 1].determined) continue;
    fail(Fault::data, "Among the patients with the event, latency term ",
         encoding.designs.back().columns[j].name,
         " is constant or determined by the others, so it has no finite time ratio. Merge levels, "
         "or leave it out.");
  }
  if (dependence.back().determined)
    fail(Fault::data,
         "The covariates give the event times exactly, so there is no distribution of errors to "
         "estimate. More events, or fewer terms, are needed.");

  const Matrix root = cholesky_factor(sums);
  std::vector<std::size_t> slopes(size);
  std::iota(slopes.begin(), slopes.end(), std::size_t{1});
  root_ = submatrix(root, slopes);
  for (const std::size_t j : slopes) slopes_.push_back(root(size + 1, j));
  backward_solve(root_, slopes_);
  deviation_ = root(size + 1, size + 1) / std::sqrt(sums(0, 0) > 2 ? sums(0, 0) - 1 : sums(0, 0));
}

Residuals AftRows::residuals(std::span<const double> slopes) const {
  Buffer<double> values(log_time_.size());
  for_each_block({0, values.size()},
                 [&](Range rows) { latency_.evaluate(0, rows, slopes, &values[rows.begin]); });
  std::ranges::transform(log_time_, values, values.begin(), std::minus());
  SortedRows sorted = sort_by_score(events_first_, values, *job_);
  Residuals result{std::move(sorted.rows), std::move(sorted.values)};
  result.event = gather(event_, result.rows, *job_);
  result.weight = gather(latency_.weights(), result.rows, *job_);
  result.least = values[result.rows[0]];
  return result;
}

std::vector<double> AftRows::from_errors(std::span<const double> errors) const {
  std::vector<double> change(errors.size());
  add_scaled(change, deviation_, errors);
  backward_solve(root_, change);
  return change;
}

double AftRows::length_in_errors(std::span<const double> change) const {
  double squares = 0;
  for (std::size_t j = 0; j < change.size(); ++j)
    squares += std::pow(dot(root_.column(j), change), 2);
  return std::sqrt(squares) / deviation_;
}

}  // namespace plateau
