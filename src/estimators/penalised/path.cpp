#include "estimators/penalised/path.hpp"

#include <cmath>

#include "resampling/resampler.hpp"

namespace plateau {
namespace {

/// Records the fit at one point, and moves `from` to it if it is sound. Returns whether to go on.
bool advance(const Selector& selector, const Grid& grid, std::size_t index, Selection& from,
             std::vector<PathPoint>& path, Job& job) {
  Selection found = selector.climb(from, grid[index], Precision::close, job);
  const PathPoint& point = path[index] = record(selector, found);
  // With a heavy penalty and no plateau, the intercept alone can diverge. Less penalty may cure
  // that.
  const bool may_recover = point.selected <= grid.most_selected / 4;
  if (point.is_sound) from = std::move(found);
  return point.selected <= grid.most_selected && (point.is_sound || may_recover);
}

}  // namespace

std::vector<double> PathPoint::all_coefficients(std::size_t count) const {
  std::vector<double> values(count);
  for (const auto& [j, value] : coefficients) values[j] = value;
  return values;
}

PathPoint record(const Selector& selector, const Selection& found) {
  const std::vector<double>& values = found.peak.point.coefficients;
  PathPoint point{found.peak.result.value, found.is_sound(), selector.count_selected(values)};
  for (std::size_t j = 0; j < values.size(); ++j) {
    if (values[j] != 0) point.coefficients.emplace_back(j, values[j]);
  }
  return point;
}

// The first of each row is found from the one above, and then the rows are independent.
std::vector<PathPoint> follow_path(const Selector& selector, const Grid& grid, Selection start,
                                   Job& job) {
  const std::size_t width = grid.lambdas[1].size();
  std::vector<PathPoint> path(grid.size());
  std::vector<Selection> row_starts;
  {
    const Job::Part part(job, 0, width);
    for (std::size_t first = 0;
         first < path.size() && advance(selector, grid, first, start, path, job); first += width)
      row_starts.push_back(start);
  }
  for_each_refit(row_starts.size(), selector.engine().design().row_count(), "Selecting", job,
                 [&](std::size_t row, Job& own) {
                   Selection from = std::move(row_starts[row]);
                   for (std::size_t k = 1;
                        k < width && advance(selector, grid, row * width + k, from, path, own);)
                     ++k;
                 });
  return path;
}

std::vector<double> held_out_log_likelihoods(const Engine& all, const Grid& grid,
                                             std::span<const PathPoint> fold, Job& job) {
  std::vector<double> values(fold.size(), kMissing);
  const std::size_t width = grid.lambdas[1].size();
  for_each_refit(grid.lambdas[0].size(), all.design().row_count(), "Cross-validating", job,
                 [&](std::size_t row, Job& own) {
                   FitPoint point = all.blank_start();
                   for (std::size_t index = row * width; index < (row + 1) * width; ++index) {
                     if (!fold[index].is_sound) continue;
                     point.coefficients = fold[index].all_coefficients(point.coefficients.size());
                     Peak peak = all.profile(point, Precision::close, own);
                     values[index] = peak.result.value - fold[index].log_likelihood;
                     if (peak.result.converged) point = std::move(peak.point);
                   }
                 });
  return values;
}

}  // namespace plateau
