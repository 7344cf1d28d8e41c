#include "estimators/kernel/neighbourhoods.hpp"

#include <map>
#include <tuple>
#include <utility>

#include "nonparametric/beran.hpp"
#include "resampling/systematic.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostAnchors = 2'000;
constexpr std::size_t kMostValidated = 500;
constexpr std::size_t kValidationTimes = 10;
constexpr double kWidestBandwidth = 2;

bool has_two_values(std::span<const double> values) {
  const auto ends = std::ranges::minmax(values);
  return std::ranges::all_of(values, [ends](double x) { return x == ends.min || x == ends.max; });
}

}  // namespace

Neighbourhoods::Neighbourhoods(const OrderedOutcomes& rows, std::span<const double* const> columns)
    : rows_(rows),
      cell_of_row_(rows.time.size()),
      even_order_(rows.time.size()),
      total_weight_(std::reduce(rows.weight.begin(), rows.weight.end())) {
  const std::size_t count = rows.time.size();
  std::vector<std::span<const double>> continuous;
  for (const double* column : columns) {
    if (!has_two_values({column, count})) {
      continuous.emplace_back(column, count);
      continue;
    }
    std::map<std::pair<uint32_t, double>, uint32_t> split;
    for (std::size_t i = 0; i < count; ++i) split[{cell_of_row_[i], column[i]}];
    uint32_t next = 0;
    for (auto& [key, cell] : split) cell = next++;
    for (std::size_t i = 0; i < count; ++i) cell_of_row_[i] = split[{cell_of_row_[i], column[i]}];
  }
  coordinates_ = Matrix(continuous.size(), count);
  for (std::size_t j = 0; j < continuous.size(); ++j) {
    const double deviation = weighted_deviation(continuous[j], rows.weight);
    for (std::size_t i = 0; i < count; ++i) coordinates_(j, i) = continuous[j][i] / deviation;
  }
  cells_.resize(std::ranges::max(cell_of_row_) + 1);
  for (uint32_t i = 0; i < count; ++i) cells_[cell_of_row_[i]].push_back(i);
  std::iota(even_order_.begin(), even_order_.end(), 0U);
  std::ranges::sort(even_order_, {}, [&](uint32_t i) {
    return std::tuple(cell_of_row_[i], continuous.empty() ? 0 : coordinates_(0, i), rows.time[i],
                      rows.event[i]);
  });
}

double Neighbourhoods::nearness(uint32_t one, uint32_t other, double inverse_bandwidth) const {
  double product = 1;
  for (std::size_t j = 0; j < coordinates_.rows(); ++j)
    product *= epanechnikov((coordinates_(j, one) - coordinates_(j, other)) * inverse_bandwidth);
  return product;
}

double Neighbourhoods::beran_plateau(uint32_t row, double bandwidth) const {
  const std::vector<uint32_t>& cell = cells_[cell_of_row_[row]];
  double survival = 1;
  double at_risk = 0;
  double failed = 0;
  for (std::size_t k = cell.size(); k-- > 0;) {
    const double weight = rows_.weight[cell[k]] * nearness(row, cell[k], 1 / bandwidth);
    at_risk += weight;
    failed += weight * rows_.event[cell[k]];
    if (failed > 0 && (k == 0 || rows_.time[cell[k - 1]] != rows_.time[cell[k]]))
      survival *= 1 - std::exchange(failed, 0) / at_risk;
  }
  return std::max(survival, 0.0);
}

std::vector<AnchorRow> Neighbourhoods::cure_probabilities(double bandwidth, Job& job) const {
  const std::size_t run = (even_order_.size() + kMostAnchors - 1) / kMostAnchors;
  std::vector<AnchorRow> anchors;
  for (std::size_t begin = 0, end = 0; begin < even_order_.size(); begin = end) {
    double weight = 0;
    for (; end < std::min(begin + run, even_order_.size()) &&
           cell_of_row_[even_order_[end]] == cell_of_row_[even_order_[begin]];
         ++end)
      weight += rows_.weight[even_order_[end]];
    anchors.push_back({even_order_[(begin + end) / 2], weight});
  }
  job.for_each_of(anchors.size(), anchors.size() * even_order_.size() / 8, [&](std::size_t k) {
    anchors[k].cure = beran_plateau(anchors[k].row, bandwidth);
  });
  return anchors;
}

double Neighbourhoods::choose_bandwidth() const {
  std::vector<double> weights(even_order_.size());
  std::ranges::transform(even_order_, weights.begin(), [&](uint32_t i) { return rows_.weight[i]; });
  std::vector<uint32_t> sample;
  for (const std::size_t position : systematic_sample(weights, kMostValidated))
    sample.push_back(even_order_[position]);

  // Each row's class is how many of a few evenly ranked event times it outlasts.
  const RiskTable risk = make_risk_table(rows_);
  std::array<double, kValidationTimes> times{};
  for (std::size_t k = 0; k < times.size(); ++k)
    times[k] = risk.time[((k + 1) * risk.size() - 1) / times.size()];
  std::vector<std::size_t> classes(sample.size());
  std::ranges::transform(sample, classes.begin(), [&](uint32_t i) {
    return static_cast<std::size_t>(std::ranges::lower_bound(times, rows_.time[i]) - times.begin());
  });

  const auto loss_of = [&](std::size_t i, double bandwidth) {
    std::array<double, kValidationTimes + 1> shares{};
    for (std::size_t j = 0; j < sample.size(); ++j) {
      // A copy of the row, as a bootstrap makes, is left out with it. With no neighbour, everyone
      // counts.
      const double near = cell_of_row_[sample[i]] == cell_of_row_[sample[j]]
                              ? nearness(sample[i], sample[j], 1 / bandwidth)
                              : 0;
      if (near < 1 || rows_.time[sample[i]] != rows_.time[sample[j]])
        shares[classes[j]] += near + 1e-9;
    }
    std::partial_sum(shares.begin(), shares.end(), shares.begin());
    double loss = 0;
    for (std::size_t k = 0; k < kValidationTimes; ++k)
      loss += std::pow((classes[i] <= k ? 1 : 0) - shares[k] / shares.back(), 2);
    return loss;
  };
  std::pair<double, double> best{kInfinity, kWidestBandwidth};
  for (int k = 0; k < 10; ++k) {
    const double bandwidth = 4 * std::pow(0.75, k);
    double loss = 0;
    for (std::size_t i = 0; i < sample.size(); ++i) loss += loss_of(i, bandwidth);
    if (loss < best.first) best = {loss, bandwidth};
  }
  const double patients = std::max(total_weight_, static_cast<double>(even_order_.size()));
  const double to_all = std::pow(static_cast<double>(sample.size()) / patients,
                                 1 / (4 + static_cast<double>(coordinates_.rows())));
  return std::min(kWidestBandwidth, best.second * to_all * std::pow(patients, -0.1));
}

}  // namespace plateau
