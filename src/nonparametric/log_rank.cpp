#include "nonparametric/log_rank.hpp"

#include "numerics/ranking.hpp"

namespace plateau {
namespace {

/// Sums over event times of terms in the numbers at risk. Each is brought up to date only when its
/// group's number changes, so a case costs time in proportion to the groups, not to their square.
class RiskSums {
 public:
  explicit RiskSums(std::size_t groups)
      : at_risk_(groups),
        expected_(groups),
        hazard_seen_(groups),
        products_(groups, groups),
        spread_seen_(groups) {}

  void change(std::size_t g, double weight) {
    expected_[g] += at_risk_[g] * (hazard_ - hazard_seen_[g]);
    for (std::size_t h = 0; h < at_risk_.size(); ++h) {
      products_(h, g) +=
          at_risk_[g] * at_risk_[h] * (spread_ - std::max(spread_seen_[g], spread_seen_[h]));
    }
    hazard_seen_[g] = hazard_;
    spread_seen_[g] = spread_;
    at_risk_[g] += weight;
    total_ += weight;
  }

  void add_events(double events) {
    hazard_ += events / total_;
    if (total_ > std::max(1.0, events))
      spread_ += events * (total_ - events) / (total_ * total_ * (total_ - 1));
  }

  void finish(LogRank& result) {
    const std::size_t groups = at_risk_.size();
    for (std::size_t g = 0; g < groups; ++g) change(g, 0);
    result.expected = expected_;
    // The differences add up to 0, so the last group is left out.
    Matrix covariance(groups - 1, groups - 1);
    std::vector<double> differences(groups - 1);
    for (std::size_t g = 0; g + 1 < groups; ++g) {
      differences[g] = result.observed[g] - expected_[g];
      for (std::size_t h = 0; h < groups; ++h) {
        if (h == g) continue;
        const double shared = products_(g, h) + products_(h, g);
        covariance(g, g) += shared;
        if (h + 1 < groups) covariance(g, h) = -shared;
      }
    }
    result.test = quadratic_test(covariance, differences);
  }

 private:
  std::vector<double> at_risk_;
  std::vector<double> expected_;
  std::vector<double> hazard_seen_;
  Matrix products_;
  std::vector<double> spread_seen_;
  double total_ = 0;
  double hazard_ = 0;
  double spread_ = 0;
};

}  // namespace

LogRank log_rank(const Cases& cases, std::span<const int32_t> group, std::size_t group_count) {
  cases.require_exact_times("The log-rank test");
  LogRank result{std::vector<double>(group_count), {}};
  RiskSums sums(group_count);
  const auto change = [&](std::size_t i, double sign) {
    if (group[i] != kMissingCode)
      sums.change(static_cast<std::size_t>(group[i]), sign * cases.weight[i]);
  };
  std::vector<std::size_t> waiting;  // the next to enter is last
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (cases.entry_of(i) == 0) {
      change(i, 1);
    } else {
      waiting.push_back(i);
    }
  }
  std::ranges::sort(waiting, std::greater(), [&](std::size_t i) { return cases.entry[i]; });
  const auto admit = [&](auto is_due) {
    for (; !waiting.empty() && is_due(cases.entry[waiting.back()]); waiting.pop_back())
      change(waiting.back(), 1);
  };

  for_each_tie(cases.time, [&](Range tie) {
    admit([&](double entry) { return entry < cases.time[tie.begin]; });
    double events = 0;
    for (std::size_t i = tie.begin; i < tie.end; ++i) {
      if (group[i] == kMissingCode) continue;
      events += cases.weight[i] * cases.event[i];
      result.observed[static_cast<std::size_t>(group[i])] += cases.weight[i] * cases.event[i];
    }
    if (events > 0) sums.add_events(events);
    for (std::size_t i = tie.begin; i < tie.end; ++i) change(i, -1);
  });
  sums.finish(result);
  return result;
}

}  // namespace plateau
