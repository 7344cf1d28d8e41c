#include "estimators/clustered/baselines.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace plateau {
namespace {

/// With g the log value, G is the sum of event (1 + g) - expected g.
class WeibullBaseline final : public MarginalBaseline {
 public:
  WeibullBaseline(OrderedOutcomes rows, double log_shape)
      : rows_(rows), shape_(std::exp(log_shape)) {}

  double log_value(std::size_t row) const override {
    return shape_ * std::log(std::max(rows_.time[row], 1e-100));
  }
  std::size_t figure_count() const override { return 1; }

  void prepare(std::span<const ExpectedEvents> expected) override {
    for (std::size_t i = 0; i < expected.size(); ++i)
      information_ += rows_.weight[i] * log_value(i) *
                      (expected[i].slope * log_value(i) + expected[i].value - rows_.event[i]);
  }

  BaselineCorrection correct(std::span<const double> slopes,
                             std::size_t /*figure*/) const override {
    double slope = slopes.empty() ? 1 : 0;
    for (std::size_t i = 0; i < slopes.size(); ++i) slope += slopes[i] * log_value(i);
    BaselineCorrection correction;
    for (std::size_t i = 0; i < rows_.time.size(); ++i) {
      correction.by_event.push_back(slope / information_ * (1 + log_value(i)));
      correction.by_expected.push_back(slope / information_ * log_value(i));
    }
    return correction;
  }

 private:
  OrderedOutcomes rows_;
  double shape_;
  double information_ = 0;
};

/// In the cumulative values L, -dG is tridiagonal: step_baseline/elimination.hpp has the
/// recurrences.
class BreslowBaseline final : public MarginalBaseline {
 public:
  BreslowBaseline(OrderedOutcomes rows, std::span<const double> jumps, bool has_cure,
                  std::span<const double> reported)
      : rows_(rows),
        risk_(make_risk_table(rows)),
        jumps_(jumps.begin(), jumps.end()),
        levels_(jumps.size() + 1, 0.0),
        steps_(rows.time.size()),
        tail_row_(has_cure ? risk_.plateau_row : steps_.size()) {
    std::partial_sum(jumps.begin(), jumps.end(), levels_.begin() + 1);
    for (uint32_t i = 0, taken = 0; i < steps_.size(); ++i) {
      while (taken < risk_.size() && risk_.time[taken] <= rows.time[i]) ++taken;
      steps_[i] = taken;
    }
    for (const double time : reported)
      reported_.push_back(static_cast<std::size_t>(std::ranges::upper_bound(risk_.time, time) -
                                                   risk_.time.begin()));
  }

  double log_value(std::size_t row) const override {
    return row < tail_row_ ? std::log(levels_[steps_[row]]) : kInfinity;
  }
  std::size_t figure_count() const override { return reported_.size(); }

  void prepare(std::span<const ExpectedEvents> expected) override {
    Buffer<double> bends(levels_.size(), 0.0);
    for (std::size_t i = 0; i < tail_row_; ++i)
      bends[steps_[i]] += rows_.weight[i] * (expected[i].slope - expected[i].value);
    pivots_.resize(levels_.size());
    decays_.assign(levels_.size() + 1, 0.0);
    double carried = 0;
    for (std::size_t k = jumps_.size(); k > 0; --k) {
      const double stiffness = risk_.events[k - 1] / (jumps_[k - 1] * jumps_[k - 1]);
      carried = bends[k] / (levels_[k] * levels_[k]) + decays_[k + 1] * carried;
      pivots_[k] = stiffness + carried;
      decays_[k] = stiffness / pivots_[k];
    }
  }

  BaselineCorrection correct(std::span<const double> slopes, std::size_t figure) const override {
    Buffer<double> solution(levels_.size() + 1, 0.0);
    for (std::size_t i = 0; i < std::min(tail_row_, slopes.size()); ++i)
      solution[steps_[i]] += slopes[i];
    if (slopes.empty()) solution[reported_[figure]] = levels_[reported_[figure]];
    for (std::size_t k = jumps_.size(); k > 0; --k)
      solution[k] = solution[k] / levels_[k] + decays_[k + 1] * solution[k + 1];
    solution[0] = 0;
    for (std::size_t k = 1; k <= jumps_.size(); ++k)
      solution[k] = solution[k] / pivots_[k] + decays_[k] * solution[k - 1];
    BaselineCorrection correction{Buffer<double>(steps_.size(), 0.0),
                                  Buffer<double>(steps_.size(), 0.0)};
    for (std::size_t i = risk_.first_row[0]; i < tail_row_; ++i) {
      const std::size_t k = steps_[i];
      correction.by_event[i] = (solution[k] - solution[k - 1]) / jumps_[k - 1];
      correction.by_expected[i] = solution[k] / levels_[k];
    }
    return correction;
  }

 private:
  OrderedOutcomes rows_;
  RiskTable risk_;
  Buffer<double> jumps_;
  Buffer<double> levels_;   ///< after each number of steps, from none
  Buffer<uint32_t> steps_;  ///< taken by each row's time
  std::size_t tail_row_;
  std::vector<std::size_t> reported_;
  Buffer<double> pivots_;
  Buffer<double> decays_;
};

}  // namespace

std::unique_ptr<MarginalBaseline> weibull_baseline(OrderedOutcomes rows, double log_shape) {
  return std::make_unique<WeibullBaseline>(rows, log_shape);
}

std::unique_ptr<MarginalBaseline> breslow_baseline(OrderedOutcomes rows,
                                                   std::span<const double> jumps, bool has_cure,
                                                   std::span<const double> reported) {
  return std::make_unique<BreslowBaseline>(rows, jumps, has_cure, reported);
}

}  // namespace plateau
