#include "nonparametric/risk_table.hpp"

#include <algorithm>

namespace plateau {

double RiskTable::steady_plateau() const {
  const double few = std::min(5.0, 0.1 * at_risk.front());
  std::size_t last = size() - 1;
  while (at_risk[last] < few) --last;
  return survival[last];
}

RiskTable make_risk_table(const OrderedOutcomes& rows) {
  const auto most = static_cast<std::size_t>(std::ranges::count(rows.event, 1.0)) + 1;
  RiskTable table{
      Buffer<double>(most), Buffer<double>(most), Buffer<double>(most), {}, Buffer<uint32_t>(most)};

  // Backwards, so that the numbers at risk are sums and never differences. Each row overwrites the
  // next free entry, which is kept if it ends a time with events: a branch would mispredict.
  std::size_t free = most - 1;
  double at_risk = 0;
  double events = 0;
  for (std::size_t row = rows.time.size(); row-- > 0;) {
    at_risk += rows.weight[row];
    events += rows.weight[row] * rows.event[row];
    table.time[free] = rows.time[row];
    table.events[free] = events;
    table.at_risk[free] = at_risk;
    table.first_row[free] = static_cast<uint32_t>(row);
    if (row == 0 || rows.time[row - 1] != rows.time[row]) {
      free -= static_cast<std::size_t>(events > 0);
      events = 0;
    }
  }
  const auto drop_unused = [free](auto& column) {
    column.erase(column.begin(), column.begin() + static_cast<std::ptrdiff_t>(free) + 1);
  };
  drop_unused(table.time);
  drop_unused(table.events);
  drop_unused(table.at_risk);
  drop_unused(table.first_row);

  table.survival.resize(table.size());
  double survival = 1;
  for (std::size_t k = 0; k < table.size(); ++k) {
    survival *= 1 - table.events[k] / table.at_risk[k];
    table.survival[k] = survival;
  }
  table.plateau_row = static_cast<std::size_t>(
      std::ranges::upper_bound(rows.time, table.time.back()) - rows.time.begin());
  return table;
}

}  // namespace plateau
