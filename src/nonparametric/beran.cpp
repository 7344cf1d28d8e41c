#include "nonparametric/beran.hpp"

#include <cmath>
#include <numeric>
#include <tuple>

#include "support/limits.hpp"

namespace plateau {
namespace {

struct KernelRow {
  double x;
  double steps_survived;
  double event;
  double weight;
};

void move_to_bin_means(std::vector<KernelRow>& rows, double width) {
  std::ranges::sort(rows, {}, &KernelRow::x);
  for (std::size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
    double weight = 0;
    double excess = 0;
    for (; end < rows.size() && rows[end].x - rows[begin].x <= width; ++end) {
      weight += rows[end].weight;
      excess += rows[end].weight * (rows[end].x - rows[begin].x);
    }
    const double mean = rows[begin].x + excess / weight;
    for (std::size_t i = begin; i < end; ++i) rows[i].x = mean;
  }
}

}  // namespace

KernelCells KernelCells::gather(const OrderedOutcomes& rows, std::span<const double> covariate,
                                double bin_width, std::size_t most_steps) {
  const RiskTable risk = make_risk_table(rows);
  const std::size_t steps = std::min(most_steps, risk.size());
  const auto last_of_run = [&](std::size_t step) { return (step + 1) * risk.size() / steps - 1; };
  const auto middle_of_run = [&](std::size_t step) {
    return (step * risk.size() / steps + last_of_run(step)) / 2;
  };
  KernelCells cells;
  for (std::size_t step = 0; step < steps; ++step)
    cells.times.push_back(risk.time[middle_of_run(step)]);

  std::vector<KernelRow> all(rows.time.size());
  std::size_t own_run = 0;
  std::size_t passed = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    while (own_run + 1 < steps && risk.time[last_of_run(own_run)] < rows.time[i]) ++own_run;
    while (passed < steps && cells.times[passed] <= rows.time[i]) ++passed;
    all[i] = {covariate[i], static_cast<double>(rows.event[i] != 0 ? own_run + 1 : passed),
              rows.event[i], rows.weight[i]};
  }
  if (bin_width > 0) move_to_bin_means(all, bin_width);
  std::ranges::sort(all, {}, [](const KernelRow& row) {
    return std::tuple(row.x, row.steps_survived, row.event, row.weight);
  });
  for (const KernelRow& row : all) {
    if (cells.x.empty() || cells.x.back() != row.x ||
        cells.steps_survived.back() != row.steps_survived) {
      cells.x.push_back(row.x);
      cells.steps_survived.push_back(row.steps_survived);
      cells.events.push_back(0);
      cells.weights.push_back(0);
    }
    cells.events.back() += row.event * row.weight;
    cells.weights.back() += row.weight;
  }
  return cells;
}

// With kernel weights k, a step's hazard h = D / R has variance h (1 - h) sum(k^2) / R^2, which
// gives Greenwood's formula when the weights are equal.
bool KernelCells::beran(double at, double bandwidth, std::span<double> survival,
                        std::span<double> variance) const {
  const std::size_t steps = times.size();
  std::array<double, kMaxKernelSteps + 1> censored;
  for (double* sums : {survival.data(), variance.data(), censored.data()})
    std::fill_n(sums, steps + 1, 0.0);
  const double inverse = 1 / bandwidth;
  const auto first = std::ranges::upper_bound(x, at - bandwidth) - x.begin();
  for (auto i = static_cast<std::size_t>(first); i < x.size() && x[i] < at + bandwidth; ++i) {
    const double nearness = epanechnikov((x[i] - at) * inverse);
    const auto step = static_cast<std::size_t>(steps_survived[i]);
    survival[step] += nearness * events[i];
    censored[step] += nearness * (weights[i] - events[i]);
    variance[step] += nearness * nearness * weights[i];
  }
  double at_risk = 0;
  double squares = 0;
  for (std::size_t step = steps; step > 0; --step) {
    const double failed = survival[step];
    const double left = at_risk + censored[step];
    at_risk = left + failed;
    squares += variance[step];
    survival[step] = failed > 0 ? left / at_risk : 1;
    variance[step] = failed > 0 && left > 0 ? failed * squares / (left * at_risk * at_risk) : 0;
  }
  survival[0] = 1;
  variance[0] = 0;
  for (std::size_t step = 1; step <= steps; ++step) {
    survival[step] *= survival[step - 1];
    variance[step] += variance[step - 1];
  }
  return at_risk + censored[0] > 0;
}

}  // namespace plateau
