#include "helpers/trials.hpp"

#include <cmath>

namespace testing {

Columns simulate_trial(std::size_t rows, uint64_t seed, double follow_up, const Onset& onset) {
  Draws draws(seed);
  Numbers arms;
  Numbers ages;
  Numbers times;
  Numbers events;
  for (std::size_t i = 0; i < rows; ++i) {
    const double arm = arms.emplace_back(draws.uniform() < 0.5 ? 0 : 1);
    const double time = onset(arm, ages.emplace_back(draws.normal()), draws);
    times.push_back(std::min(time, follow_up * draws.uniform()));
    events.push_back(times.back() == time ? 1 : 0);
  }
  return {{"arm", arms}, {"age", ages}, {"time", times}, {"event", events}};
}

void Recovery::add(std::initializer_list<Table> results) {
  std::size_t figure = 0;
  for (const Table& result : results) {
    const Numbers estimates = result.numbers("estimate");
    const Numbers lower = result.numbers("lower");
    const Numbers upper = result.numbers("upper");
    for (std::size_t row = 0; row < estimates.size() && figure < truths_.size(); ++row, ++figure) {
      sums_[figure] += estimates[row];
      hits_[figure] += lower[row] <= truths_[figure] && truths_[figure] <= upper[row] ? 1 : 0;
    }
  }
  REQUIRE_EQ(figure, truths_.size());
  ++trials_;
}

Numbers Recovery::means() const {
  Numbers shares = sums_;
  for (double& share : shares) share /= trials_;
  return shares;
}

Numbers Recovery::coverages() const {
  Numbers shares = hits_;
  for (double& share : shares) share /= trials_;
  return shares;
}

}  // namespace testing
