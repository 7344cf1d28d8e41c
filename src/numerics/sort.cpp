#include "numerics/sort.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

namespace plateau {
namespace {

// A most-significant-digit radix sort: the bits of non-negative doubles order as integers do.

struct Item {
  uint64_t key;
  uint32_t row;
};

constexpr std::size_t kInsertionSortSize = 24;
constexpr int kMostDigitBits = 11;

void insertion_sort(std::span<Item> items) {
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Item item = items[i];
    std::size_t place = i;
    for (; place > 0 && items[place - 1].key > item.key; --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

/// Spreads item_at(0), item_at(1)... over `target` by the leading bits in which their keys differ,
/// and returns the end of each bucket.
template <class ItemAt>
std::vector<uint32_t> distribute(const ItemAt& item_at, std::span<Item> target) {
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  for (std::size_t i = 0; i < target.size(); ++i) {
    least = std::min(least, item_at(i).key);
    greatest = std::max(greatest, item_at(i).key);
  }
  const int bits = std::min(kMostDigitBits, static_cast<int>(std::bit_width(target.size())));
  const auto shift =
      static_cast<unsigned>(std::max(0, static_cast<int>(std::bit_width(greatest - least)) - bits));
  std::vector<uint32_t> ends(((greatest - least) >> shift) + 1);
  for (std::size_t i = 0; i < target.size(); ++i) ++ends[(item_at(i).key - least) >> shift];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  for (std::size_t i = 0; i < target.size(); ++i) {
    const Item item = item_at(i);
    target[ends[(item.key - least) >> shift]++] = item;
  }
  return ends;
}

/// Leaves each item within kInsertionSortSize of its place.
void roughly_sort(std::span<Item> items, Buffer<Item>& spare) {
  if (items.size() <= kInsertionSortSize) return;
  spare.assign(items.begin(), items.end());
  const std::vector<uint32_t> ends = distribute([&](std::size_t i) { return spare[i]; }, items);
  if (ends.size() == 1) return;  // all equal
  std::size_t begin = 0;
  for (const uint32_t end : ends) {
    if (end - begin > kInsertionSortSize) roughly_sort(items.subspan(begin, end - begin), spare);
    begin = end;
  }
}

}  // namespace

SortedRows sort_rows(std::span<const uint32_t> rows, std::span<const double> values, Job& job) {
  SortedRows sorted{Buffer<uint32_t>(rows.size()), Buffer<double>(rows.size())};
  if (rows.empty()) return sorted;
  Buffer<Item> items(rows.size());
  const auto item_at = [&](std::size_t i) {
    return Item{std::bit_cast<uint64_t>(values[rows[i]] + 0.0), rows[i]};  // -0 + 0 is +0
  };
  const std::vector<uint32_t> ends = distribute(item_at, items);

  constexpr std::size_t kBucketsPerTask = 16;
  const std::size_t tasks = (ends.size() + kBucketsPerTask - 1) / kBucketsPerTask;
  job.for_each_of(tasks, 4 * rows.size(), [&](std::size_t task) {
    Buffer<Item> spare;
    const std::size_t last = std::min(ends.size(), (task + 1) * kBucketsPerTask);
    for (std::size_t bucket = task * kBucketsPerTask; bucket < last; ++bucket) {
      const std::size_t begin = bucket == 0 ? 0 : ends[bucket - 1];
      const std::span<Item> part = std::span(items).subspan(begin, ends[bucket] - begin);
      roughly_sort(part, spare);
      insertion_sort(part);
      for (std::size_t i = begin; i < ends[bucket]; ++i) {
        sorted.rows[i] = items[i].row;
        sorted.values[i] = std::bit_cast<double>(items[i].key);
      }
    }
  });
  return sorted;
}

}  // namespace plateau
