#include "numerics/mixing.hpp"

#include <algorithm>

#include "numerics/matrix.hpp"
#include "numerics/normal.hpp"
#include "numerics/ranking.hpp"

namespace plateau {
namespace {

constexpr std::size_t kLongestLag = 2'000;

/// Half-chains, each less its own mean.
class HalfChains {
 public:
  HalfChains(std::vector<double> values, std::size_t length)
      : values_(std::move(values)), length_(length) {
    std::vector<double> means;
    for (std::size_t first = 0; first < values_.size(); first += length) {
      const std::span<double> half = std::span(values_).subspan(first, length);
      means.push_back(std::reduce(half.begin(), half.end()) / static_cast<double>(length));
      for (double& value : half) value -= means.back();
    }
    const double spread = weighted_deviation(means, std::vector(means.size(), 1.0));
    pooled_ = autocovariance(0) + spread * spread;
    within_ = autocovariance(0) * static_cast<double>(length) / static_cast<double>(length - 1);
  }

  double r_hat() const { return std::sqrt(pooled_ / within_); }

  /// By Geyer's rule: sums of neighbouring autocorrelations count while they are positive, and
  /// are not allowed to rise.
  double effective_size() const {
    if (!(pooled_ > 0)) return kMissing;
    const auto correlation = [&](std::size_t lag) {
      return lag == 0 ? 1 : 1 - (within_ - autocovariance(lag)) / pooled_;
    };
    double time = -1;
    double pair = kInfinity;
    for (std::size_t lag = 0; lag + 1 < std::min(length_, kLongestLag); lag += 2) {
      pair = std::min(pair, correlation(lag) + correlation(lag + 1));
      if (pair < 0) break;
      time += 2 * pair;
    }
    const auto count = static_cast<double>(values_.size());
    return count / std::max(time, 1 / std::log10(count));
  }

 private:
  double autocovariance(std::size_t lag) const {
    double sum = 0;
    for (const double* half = values_.data(); half < values_.data() + values_.size();
         half += length_)
      sum += std::transform_reduce(half + lag, half + length_, half, 0.0);
    return sum / static_cast<double>(values_.size());
  }

  std::vector<double> values_;
  std::size_t length_;
  double within_ = 0;
  double pooled_ = 0;
};

}  // namespace

MixingJudge::MixingJudge(std::size_t chains, std::size_t length)
    : half_length_(length / 2), score_of_rank_(chains * length) {
  const auto count = static_cast<double>(score_of_rank_.size());
  for (std::size_t k = 0; 2 * k < score_of_rank_.size(); ++k) {
    score_of_rank_[k] = normal_quantile((static_cast<double>(k) + 0.625) / (count + 0.25));
    score_of_rank_[score_of_rank_.size() - 1 - k] = -score_of_rank_[k];
  }
}

std::vector<double> MixingJudge::normal_scores(std::span<const double> draws) const {
  Buffer<uint32_t> order(draws.size());
  std::iota(order.begin(), order.end(), 0U);
  Job job;
  const SortedRows sorted = sort_by_score(order, draws, job);
  std::vector<double> scores(draws.size());
  for_each_tie(sorted.values, [&](Range tie) {
    const double score = (score_of_rank_[(tie.begin + tie.end - 1) / 2] +
                          score_of_rank_[(tie.begin + tie.end) / 2]) /
                         2;
    for (std::size_t k = tie.begin; k < tie.end; ++k) scores[sorted.rows[k]] = score;
  });
  return scores;
}

Mixing MixingJudge::operator()(std::span<const double> draws) const {
  const std::vector<double> scores = normal_scores(draws);
  const auto halves_of = [&](auto function) {
    std::vector<double> values(scores.size());
    std::ranges::transform(scores, values.begin(), function);
    return HalfChains(std::move(values), half_length_);
  };
  std::vector<double> distances(draws.begin(), draws.end());
  std::ranges::nth_element(distances, distances.begin() + std::ssize(distances) / 2);
  const double median = distances[distances.size() / 2];
  std::ranges::transform(draws, distances.begin(), [&](double x) { return std::abs(x - median); });

  const HalfChains bulk(scores, half_length_);
  const double edge = two_sided_z(0.9);
  return {std::fmax(bulk.r_hat(), HalfChains(normal_scores(distances), half_length_).r_hat()),
          bulk.effective_size(),
          std::fmin(halves_of([&](double z) { return z < -edge ? 1.0 : 0.0; }).effective_size(),
                    halves_of([&](double z) { return z > edge ? 1.0 : 0.0; }).effective_size())};
}

}  // namespace plateau
