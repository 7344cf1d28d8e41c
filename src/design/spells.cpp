#include "design/spells.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "table/categories.hpp"

namespace plateau {
namespace {

void check_succession(const Outcomes& outcomes, const ColumnNumbers& entry, uint32_t earlier,
                      uint32_t row) {
  const double ended = outcomes.time.values()[earlier];
  if (entry.values()[row] < ended) {
    entry.column().fail_at(row, outcomes.subject_name(row), " starts a row at ",
                           entry.values()[row], ", but its row ", earlier + 1, " runs until ",
                           ended, ". A subject's rows must not overlap.");
  }
  if (outcomes.event[earlier] != 0) {
    entry.column().fail_at(row, outcomes.subject_name(row), " goes on after its event in row ",
                           earlier + 1, ". Only a subject's last row can have the event.");
  }
  if (outcomes.weight && outcomes.weight_of(row) != outcomes.weight_of(earlier)) {
    outcomes.weight->column().fail_at(row, outcomes.subject_name(row),
                                      " has another weight in row ", earlier + 1,
                                      ". Give all of a subject's rows one weight.");
  }
}

}  // namespace

Spells group_spells(const Sample& sample) {
  const Outcomes& outcomes = sample.outcomes;
  Spells spells{sample.rows};
  if (outcomes.id == nullptr || !outcomes.entry) {
    for (std::size_t i = 0; i < spells.rows.size(); ++i) spells.subjects.push_back({i, i + 1});
    return spells;
  }
  const ColumnNumbers& entry = *outcomes.entry;
  const Categories subjects = number_categories(*outcomes.id);
  const auto subject_of = [&](uint32_t row) {
    return static_cast<std::size_t>(subjects.codes[row]);
  };
  std::vector<std::size_t> ends(subjects.count + 1);
  for (const uint32_t row : sample.rows) ++ends[subject_of(row) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (const uint32_t row : sample.rows) spells.rows[ends[subject_of(row)]++] = row;

  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    if (end == begin) continue;
    const std::span<uint32_t> own = std::span(spells.rows).subspan(begin, end - begin);
    std::ranges::sort(own, {}, [&](uint32_t row) {
      return std::tuple(entry.values()[row], outcomes.time.values()[row], outcomes.event[row], row);
    });
    for (std::size_t i = 1; i < own.size(); ++i)
      check_succession(outcomes, entry, own[i - 1], own[i]);
    spells.subjects.push_back({std::exchange(begin, end), end});
  }
  return spells;
}

}  // namespace plateau
