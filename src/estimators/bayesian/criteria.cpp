#include "estimators/bayesian/criteria.hpp"

#include <algorithm>

namespace plateau {
namespace {

constexpr double kWidestLogRatio = 300;

}  // namespace

void RowTally::add(std::span<const double> values, const BlockKernels& kernels) {
  for (std::size_t i = rows_.size(); i < values.size(); ++i) rows_.push_back({values[i]});
  count_ += 1;
  for_each_block({0, values.size()}, [&](Range block) {
    BlockValues logs{};
    BlockValues ratios;
    for (std::size_t i = 0; i < block.size(); ++i)
      logs[i] = values[block.begin + i] - rows_[block.begin + i].origin;
    kernels.scale_by_exp(kOnes.data(), logs.data(), 1, kWidestLogRatio, block.size(),
                         ratios.data());
    for (std::size_t i = 0; i < block.size(); ++i) {
      Sums& own = rows_[block.begin + i];
      own.logs += logs[i];
      own.squares += logs[i] * logs[i];
      own.ratios += ratios[i];
      own.inverses += 1 / ratios[i];
      own.largest_inverse = std::max(own.largest_inverse, 1 / ratios[i]);
    }
  });
}

PredictiveCriteria RowTally::criteria(std::span<const RowTally> chains,
                                      std::span<const double> weights) {
  const double count = chains[0].count_ * static_cast<double>(chains.size());
  PredictiveCriteria found;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    Sums all{chains[0].rows_[i].origin};
    for (const RowTally& chain : chains) {
      const Sums& own = chain.rows_[i];
      const double gap = own.origin - all.origin;
      const double ratio = std::exp(std::clamp(gap, -kWidestLogRatio, kWidestLogRatio));
      all.logs += own.logs + chain.count_ * gap;
      all.squares += own.squares + gap * (2 * own.logs + chain.count_ * gap);
      all.ratios += own.ratios * ratio;
      all.inverses += own.inverses / ratio;
      all.largest_inverse = std::max(all.largest_inverse, own.largest_inverse / ratio);
    }
    const double variance = (all.squares - all.logs * all.logs / count) / (count - 1);
    found.lpml += weights[i] * (all.origin - std::log(all.inverses / count));
    found.waic -= 2 * weights[i] * (all.origin + std::log(all.ratios / count) - variance);
    found.waic_parameters += weights[i] * variance;
    found.largest_share = std::max(found.largest_share, all.largest_inverse / all.inverses);
  }
  return found;
}

}  // namespace plateau
