#include "estimators/step_baseline/thinned_paths.hpp"

#include "design/thinning.hpp"

namespace plateau {
namespace {

/// How many subjects each stands for; 0 if left out.
Buffer<double> subject_counts(const Paths& whole, std::size_t stride) {
  std::vector<Thinner> thinners(whole.strata.size(), Thinner(stride));
  Buffer<double> counts(whole.last_row.size(), 0.0);
  for (const Range paths : {whole.cured, whole.exits}) {
    for (std::size_t path = paths.end; path-- > paths.begin;) {
      const uint32_t subject = whole.subject[path];
      if (whole.last_row[subject] == path)
        ++counts[thinners[whole.stratum[path]].stand_in(subject, whole.event[path])];
    }
  }
  return counts;
}

/// Keeps the steps that still have an event. Returns, for each of the whole's and for "none", the
/// last of those by then.
Buffer<uint32_t> thin_steps(const Paths& whole, std::span<const double> counts, ThinnedPaths& few) {
  Buffer<double> events(whole.step_count() + 1, 0.0);
  for (std::size_t path = 0; path < whole.exits.end; ++path)
    events[whole.step[path]] +=
        whole.event[path] * whole.weight[path] * counts[whole.subject[path]];
  const auto none =
      static_cast<uint32_t>(std::ranges::count_if(events, [](double sum) { return sum > 0; }));
  Buffer<uint32_t> last_step(events.size(), none);
  for (const auto& [risk, first, name] : whole.strata) {
    RiskTable& own = few.paths.strata.emplace_back(Stratum{{}, few.paths.step_count()}).risk;
    for (std::size_t k = first; k < first + risk.size(); ++k) {
      few.next_step.push_back(static_cast<uint32_t>(few.paths.step_count()));
      if (events[k] > 0) {
        own.time.push_back(risk.time[k - first]);
        few.paths.step_events.push_back(events[k]);
        few.whole_step.push_back(static_cast<uint32_t>(k));
      }
      if (own.size() > 0) last_step[k] = static_cast<uint32_t>(few.paths.step_count() - 1);
    }
  }
  return last_step;
}

}  // namespace

ThinnedPaths thin_paths(const Paths& whole, std::size_t stride) {
  const Buffer<double> counts = subject_counts(whole, stride);
  ThinnedPaths few;
  const Buffer<uint32_t> last_step = thin_steps(whole, counts, few);
  for (uint32_t row = 0; row < whole.path.size(); ++row) {
    if (counts[whole.subject[row]] > 0) few.rows.push_back(row);
  }
  const auto place_of = [&](std::size_t row) {
    return static_cast<uint32_t>(std::ranges::lower_bound(few.rows, row) - few.rows.begin());
  };
  Paths& paths = few.paths;
  paths.exits = {0, place_of(whole.exits.end)};
  paths.entries = {paths.exits.end, place_of(whole.entries.end)};
  paths.cured = {paths.entries.end, place_of(whole.cured.end)};
  for (const uint32_t row : few.rows) {
    const uint32_t before = whole.earlier[row];
    paths.earlier.push_back(before == Paths::kNoRow ? before : place_of(before));
    paths.path.push_back(row < whole.count() ? static_cast<uint32_t>(paths.count())
                                             : place_of(whole.path[row]));
    paths.step.push_back(last_step[whole.step[row]]);
    paths.stretch.push_back(whole.stretch[row]);
    if (row >= whole.count()) continue;
    paths.weight.push_back(whole.weight[row] * counts[whole.subject[row]]);
    paths.event.push_back(whole.event[row]);
  }
  return few;
}

}  // namespace plateau
