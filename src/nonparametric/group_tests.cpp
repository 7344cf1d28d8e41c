#include "nonparametric/group_tests.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "numerics/normal.hpp"
#include "support/random.hpp"

namespace plateau {
namespace {

constexpr double kMostListedCells = 3e6;
constexpr double kMostSampledCells = 2e6;
constexpr double kSameChance = 1e-7;  // on the log scale

double log_factorial(double n) {
  const auto by_series = [](double x) {
    return (x - 0.5) * std::log(x) - x + kLogRootTwoPi + stirling_remainder(x)[0];
  };
  static const std::array<double, 256> kSmall = [] {
    std::array<double, 256> values{};
    for (std::size_t k = 2; k < values.size(); ++k)
      values[k] = values[k - 1] + std::log(static_cast<double>(k));
    return values;
  }();
  return n < 256 ? kSmall[static_cast<std::size_t>(n)] : by_series(n + 1);
}

double log_choose(double n, double k) {
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

/// The totals that are not 0, smallest first.
struct Margins {
  std::vector<double> rows;
  std::vector<double> columns;
};

/// The chance of a table is a constant over the product of its cells' factorials. The p-value is
/// the chance of the tables that are no likelier than the one seen.
class FisherTest {
 public:
  FisherTest(const Matrix& counts, Margins margins) : left_(std::move(margins)) {
    for (const double count : counts.values()) seen_ += log_factorial(count);
    total_ = std::reduce(left_.rows.begin(), left_.rows.end());
    log_constant_ = -log_factorial(total_);
    for (const auto* totals : {&left_.rows, &left_.columns}) {
      std::ranges::for_each(*totals, [&](double total) { log_constant_ += log_factorial(total); });
    }
  }

  std::optional<double> exact() {
    const double p =
        left_.rows.size() * left_.columns.size() <= 100 ? list_from(0, 0, 0) : kMissing;
    return std::isnan(p) ? std::nullopt : std::optional(std::min(1.0, p));
  }

  double simulated(double seed) const {
    const auto cells = static_cast<double>(left_.rows.size() * left_.columns.size());
    const auto tables =
        static_cast<uint64_t>(std::clamp(kMostSampledCells / cells, 200.0, 20'000.0));
    double as_unlikely = 1;
    for (uint64_t k = 0; k < tables; ++k)
      as_unlikely += draw_table({seed, k}) > seen_ - kSameChance ? 1 : 0;
    return as_unlikely / static_cast<double>(tables + 1);
  }

 private:
  /// Fills the cells from (i, j) on in every way. NaN once the budget is spent.
  double list_from(std::size_t i, std::size_t j, double log_factorials) {
    if (j == left_.columns.size())
      return log_factorials > seen_ - kSameChance ? std::exp(log_constant_ - log_factorials) : 0;
    double& row = left_.rows[i];
    double& column = left_.columns[j];
    const double below =
        std::reduce(left_.rows.begin() + static_cast<std::ptrdiff_t>(i) + 1, left_.rows.end());
    const bool ends_column = i + 1 == left_.rows.size();
    double p = 0;
    const auto most = static_cast<int64_t>(std::min(row, column));
    for (auto whole = static_cast<int64_t>(std::max(0.0, column - below)); whole <= most; ++whole) {
      if (++listed_ > kMostListedCells) return kMissing;
      const auto count = static_cast<double>(whole);
      row -= count;
      column -= count;
      p += list_from(ends_column ? 0 : i + 1, ends_column ? j + 1 : j,
                     log_factorials + log_factorial(count));
      row += count;
      column += count;
    }
    return p;
  }

  /// How many of `drawn` from `all` are among the `marked`. It searches outwards from the mode.
  static double draw_hypergeometric(RandomStream& random, double all, double marked, double drawn) {
    const double mode = std::floor((marked + 1) * (drawn + 1) / (all + 2));
    const double spare = all - marked - drawn;
    double low = mode;
    double high = mode;
    double at_low = std::exp(log_choose(marked, mode) + log_choose(all - marked, drawn - mode) -
                             log_choose(all, drawn));
    double at_high = at_low;
    double left = random.uniform() - at_low;
    while (left > 0 && at_low + at_high > 1e-18) {
      at_high *= (marked - high) * (drawn - high) / ((high + 1) * (spare + high + 1));
      ++high;
      left -= at_high;
      if (left <= 0) return high;
      at_low *= low * (spare + low) / ((marked - low + 1) * (drawn - low + 1));
      --low;
      left -= at_low;
      if (left <= 0) return low;
    }
    return mode;
  }

  /// Gives the sum of its cells' log factorials.
  double draw_table(RandomStream random) const {
    std::vector<double> rows = left_.rows;
    double unplaced = total_;
    double log_factorials = 0;
    for (double column : left_.columns) {
      double all = unplaced;
      unplaced -= column;
      for (double& row : rows) {
        const double count = draw_hypergeometric(random, all, row, column);
        all -= row;
        row -= count;
        column -= count;
        log_factorials += log_factorial(count);
      }
    }
    return log_factorials;
  }

  Margins left_;
  double total_ = 0;
  double seen_ = 0;
  double log_constant_ = 0;
  double listed_ = 0;
};

}  // namespace

GroupTest kruskal_wallis(const std::vector<std::vector<WeightedValue>>& groups) {
  std::vector<std::pair<WeightedValue, std::size_t>> all;
  std::vector<double> sizes(groups.size());
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const WeightedValue& item : groups[g]) {
      all.emplace_back(item, g);
      sizes[g] += item.weight;
    }
  }
  std::ranges::sort(all, {}, [](const auto& entry) { return entry.first.value; });
  const double total = std::reduce(sizes.begin(), sizes.end());

  // With ranks centred on 0, H is (n - 1) times the share of their variance that lies between
  // groups.
  std::vector<double> rank_sums(groups.size());
  double squares = 0;
  double below = 0;
  for (std::size_t begin = 0, end = 0; begin < all.size(); begin = end) {
    double tied = 0;
    for (; end < all.size() && all[end].first.value == all[begin].first.value; ++end)
      tied += all[end].first.weight;
    const double rank = below + (tied - total) / 2;
    for (std::size_t i = begin; i < end; ++i)
      rank_sums[all[i].second] += all[i].first.weight * rank;
    squares += tied * rank * rank;
    below += tied;
  }
  ChiSquared test{0, -1};
  for (std::size_t g = 0; g < groups.size(); ++g) {
    if (sizes[g] == 0) continue;
    test.statistic += (total - 1) * rank_sums[g] * rank_sums[g] / (sizes[g] * squares);
    test.df += 1;
  }
  if (test.df < 1 || all.front().first.value == all.back().first.value) return {};
  return {"Kruskal-Wallis", test.statistic, test.p()};
}

GroupTest test_counts(const Matrix& counts, double seed) {
  Margins margins{std::vector<double>(counts.rows()), std::vector<double>(counts.columns())};
  for (std::size_t j = 0; j < counts.columns(); ++j) {
    add_scaled(margins.rows, 1, counts.column(j));
    margins.columns[j] = std::reduce(counts.column(j).begin(), counts.column(j).end());
  }
  const double total = std::reduce(margins.rows.begin(), margins.rows.end());
  ChiSquared pearson{0};
  for (std::size_t j = 0; j < counts.columns(); ++j) {
    for (std::size_t i = 0; i < counts.rows(); ++i) {
      const double expected = margins.rows[i] * margins.columns[j] / total;
      if (expected > 0) pearson.statistic += std::pow(counts(i, j) - expected, 2) / expected;
    }
  }
  for (auto* totals : {&margins.rows, &margins.columns}) {
    std::erase(*totals, 0.0);
    std::ranges::sort(*totals);
    if (totals->size() < 2) return {};
  }
  pearson.df = static_cast<double>((margins.rows.size() - 1) * (margins.columns.size() - 1));
  const bool are_counts =
      total < 1e9 &&
      std::ranges::all_of(counts.values(), [](double x) { return x == std::floor(x); });
  if (margins.rows[0] * margins.columns[0] >= 5 * total || !are_counts)
    return {"Pearson", pearson.statistic, pearson.p()};

  FisherTest fisher(counts, margins);
  if (const std::optional<double> p = fisher.exact()) return {"Fisher", kMissing, *p};
  return {"Fisher, simulated", kMissing, fisher.simulated(seed)};
}

}  // namespace plateau
