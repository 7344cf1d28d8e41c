#include "learners/grower.hpp"

#include <bit>
#include <utility>

#include "numerics/samplers.hpp"

namespace plateau {
namespace {

constexpr std::size_t kMostBins = 128;

struct Split {
  double score = 0;
  uint32_t feature = 0;
  std::size_t cut = 0;
  NodeSums left = {};
};

class Grower {
 public:
  Grower(const BinnedFeatures& features, const GrowthLimits& limits, RandomStream& random)
      : features_(&features), limits_(limits), random_(&random), candidates_(features.count()) {
    std::iota(candidates_.begin(), candidates_.end(), 0U);
  }

  GrownTree grow(std::span<GrowthRow> rows) {
    NodeSums all;
    for (const GrowthRow& row : rows) all = all + row.sums;
    tree_ = {Tree(1), {all}};
    divide(0, rows, limits_.depth);
    return std::move(tree_);
  }

 private:
  void divide(std::size_t node, std::span<GrowthRow> rows, std::size_t depth) {
    const NodeSums all = tree_.sums[node];
    if (depth == 0 || all.weight < 2 * limits_.leaf_weight) return;
    const double own_score = all.slope * all.slope / (all.curvature + limits_.ridge);
    Split best{own_score * (1 + 1e-12) + 1e-12};
    for (std::size_t k = 0; k < std::min(limits_.features_per_split, candidates_.size()); ++k) {
      if (limits_.features_per_split < candidates_.size())
        std::swap(candidates_[k], candidates_[k + draw_index(*random_, candidates_.size() - k)]);
      search(candidates_[k], rows, all, best);
    }
    if (best.left.weight == 0) return;
    const std::size_t left = tree_.nodes.size();
    tree_.nodes[node] = {best.feature, static_cast<uint32_t>(left),
                         features_->cuts(best.feature)[best.cut]};
    tree_.nodes.resize(left + 2);
    tree_.sums.insert(tree_.sums.end(), {best.left, all - best.left});
    if (depth == 1) return;
    // Without a branch, which would mispredict half the time.
    const uint8_t* bins = features_->bins(best.feature);
    std::size_t count = 0;
    for (GrowthRow& row : rows) {
      const bool goes_left = bins[row.row] <= best.cut;
      std::swap(row, rows[count]);
      count += goes_left ? 1 : 0;
    }
    divide(left, rows.first(count), depth - 1);
    divide(left + 1, rows.subspan(count), depth - 1);
  }

  /// Visits only the bins that are in use, and leaves them empty again.
  void search(uint32_t feature, std::span<const GrowthRow> rows, const NodeSums& all, Split& best) {
    const uint8_t* bins = features_->bins(feature);
    std::array<uint64_t, kMostBins / 64> used{};
    const bool is_sparse = rows.size() < kMostBins;
    for (const GrowthRow& row : rows)
      histogram_[bins[row.row]] = histogram_[bins[row.row]] + row.sums;
    for (std::size_t i = 0; is_sparse && i < rows.size(); ++i)
      used[bins[rows[i].row] / 64U] |= uint64_t{1} << (bins[rows[i].row] % 64U);
    for (std::size_t bin = 0; !is_sparse && bin <= features_->cuts(feature).size(); ++bin)
      used[bin / 64] |= static_cast<uint64_t>(histogram_[bin].weight > 0) << (bin % 64);

    NodeSums left;
    std::size_t before = 0;
    for (std::size_t word = 0; word < used.size(); ++word) {
      for (uint64_t bits = used[word]; bits != 0; bits &= bits - 1) {
        const std::size_t bin = 64 * word + static_cast<std::size_t>(std::countr_zero(bits));
        const NodeSums right = all - left;
        const double below = left.curvature + limits_.ridge;
        const double above = right.curvature + limits_.ridge;
        const double numerator =
            left.slope * left.slope * above + right.slope * right.slope * below;
        if (numerator > best.score * below * above &&
            std::min(left.weight, right.weight) >= limits_.leaf_weight) {
          best = {numerator / (below * above), feature, (before + bin - 1) / 2,
                  left};  // in the middle of any gap
        }
        left = left + std::exchange(histogram_[bin], {});
        before = bin;
      }
    }
  }

  const BinnedFeatures* features_;
  GrowthLimits limits_;
  RandomStream* random_;
  std::vector<uint32_t> candidates_;
  std::array<NodeSums, kMostBins> histogram_{};
  GrownTree tree_;
};

}  // namespace

BinnedFeatures::BinnedFeatures(const Matrix& features, Job& job)
    : cuts_(features.columns()), bins_(features.columns()) {
  const std::size_t bins = features.rows() < 2'000 ? kMostBins / 2 : kMostBins;
  job.for_each_of(count(), features.values().size(), [&](std::size_t j) {
    Buffer<double> sorted(features.column(j).begin(), features.column(j).end());
    std::ranges::sort(sorted);
    std::vector<double>& cuts = cuts_[j];
    // A cut closes each run of a bin's share of the rows. One also comes before a value that many
    // share, so that a rare level beside it is not lost.
    const std::size_t share = (sorted.size() + bins - 1) / bins;
    for (std::size_t i = 1, since = 1; i < sorted.size() && cuts.size() + 1 < kMostBins;
         ++i, ++since) {
      const bool is_common = i + share <= sorted.size() && sorted[i] == sorted[i + share - 1];
      if (sorted[i] == sorted[i - 1] || (since < share && !is_common)) continue;
      cuts.push_back(std::midpoint(sorted[i - 1], sorted[i]));
      since = 0;
    }
    bins_[j].resize(sorted.size());
    std::ranges::transform(features.column(j), bins_[j].begin(), [&](double x) {
      return static_cast<uint8_t>(std::ranges::lower_bound(cuts, x) - cuts.begin());
    });
  });
}

RowSplit split_rows(std::size_t count, double share, RandomStream& random) {
  constexpr std::size_t kBytesPerDraw = 6;
  const auto limit = static_cast<uint64_t>(std::ceil(256 * share));
  RowSplit split{Buffer<uint32_t>(count), Buffer<uint32_t>(count)};
  std::size_t drawn = 0;
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < count; ++i, bytes >>= 8U) {
    if (i % kBytesPerDraw == 0) bytes = static_cast<uint64_t>(random.uniform() * 0x1p48);
    split.drawn[drawn] = split.rest[i - drawn] = i;
    drawn += (bytes & 0xFFU) < limit ? 1 : 0;
  }
  split.drawn.resize(drawn);
  split.rest.resize(count - drawn);
  return split;
}

GrownTree grow_tree(const BinnedFeatures& features, std::span<GrowthRow> rows,
                    const GrowthLimits& limits, RandomStream& random) {
  return Grower(features, limits, random).grow(rows);
}

}  // namespace plateau
