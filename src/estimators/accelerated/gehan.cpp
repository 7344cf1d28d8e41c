#include "estimators/accelerated/gehan.hpp"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// Sums of a weight, and of weight times residual, over the rows before each.
class RunningSums {
 public:
  template <class WeightOf>
  RunningSums(std::span<const double> residuals, WeightOf weight_of) : sums_(residuals.size() + 1) {
    sums_[0] = {0, 0};
    for (std::size_t i = 0; i < residuals.size(); ++i)
      sums_[i + 1] = {sums_[i][0] + weight_of(i), sums_[i][1] + weight_of(i) * residuals[i]};
  }

  double within(Range window) const { return sums_[window.end][0] - sums_[window.begin][0]; }
  double total() const { return sums_.back()[0]; }

  /// The weight above `residual`, a row in its window counting in part.
  double above(double residual, Range window, double width) const {
    const double moment = sums_[window.end][1] - sums_[window.begin][1] - residual * within(window);
    return total() - sums_[window.end][0] + within(window) / 2 + moment / (2 * width);
  }

 private:
  Buffer<std::array<double, 2>> sums_;
};

Buffer<Range> windows_of(std::span<const double> residuals, double width) {
  Buffer<Range> windows(residuals.size());
  Range window;
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    while (residuals[window.begin] < residuals[i] - width) ++window.begin;
    while (window.end < residuals.size() && residuals[window.end] <= residuals[i] + width)
      ++window.end;
    windows[i] = window;
  }
  return windows;
}

}  // namespace

NewtonSystem GehanLoss::differentiate(std::span<const double> slopes, double width,
                                      bool with_information) const {
  const Residuals sorted = rows_->residuals(slopes);
  const DesignMatrix& design = rows_->latency();
  const std::size_t count = sorted.rows.size();
  const Buffer<double> weights = gather(weights_, sorted.rows, rows_->job());
  const RunningSums all(sorted.values, [&](std::size_t i) { return weights[i]; });
  const RunningSums events(sorted.values,
                           [&](std::size_t i) { return weights[i] * sorted.event[i]; });
  const Buffer<Range> windows = windows_of(sorted.values, width);

  Buffer<double> pulls(count);
  Buffer<double> bends(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double events_below = events.total() - events.above(sorted.values[i], windows[i], width);
    pulls[sorted.rows[i]] =
        weights[i] *
        (events_below - sorted.event[i] * all.above(sorted.values[i], windows[i], width));
    bends[sorted.rows[i]] = weights[i] *
                            (events.within(windows[i]) + sorted.event[i] * all.within(windows[i])) /
                            (2 * width);
  }
  NewtonSystem system(slopes.size());
  for_each_block({0, count}, [&](Range rows) {
    design.add_gradient(0, rows, &pulls[rows.begin], system.gradient);
  });
  if (!with_information) return system;

  // Each pair in a window adds (z(i) - z(j)) (z(i) - z(j))'. Those were the squares; these are the
  // products.
  for_each_block({0, count}, [&](Range rows) {
    design.add_information(0, 0, rows, &bends[rows.begin], system.information);
  });
  Matrix products(slopes.size(), slopes.size());
  Buffer<double> running(count + 1, 0.0);
  for (std::size_t j = 0; j < slopes.size(); ++j) {
    const double* column = design.predictors()[0].columns[j];
    for (std::size_t i = 0; i < count; ++i)
      running[i + 1] = running[i] + weights[i] * column[sorted.rows[i]];
    for (std::size_t i = 0; i < count; ++i)
      pulls[sorted.rows[i]] =
          weights[i] * sorted.event[i] * (running[windows[i].end] - running[windows[i].begin]);
    for_each_block({0, count}, [&](Range rows) {
      design.add_gradient(0, rows, &pulls[rows.begin], products.column(j));
    });
  }
  add_scaled(system.information.values(), -0.5 / width, products.values());
  add_scaled(system.information.values(), -0.5 / width, transposed(products).values());
  return system;
}

/// A fraction of `step` at which the loss has nearly stopped falling. It is convex, so its slope
/// alone tells.
double GehanLoss::search_line(std::span<const double> slopes, std::span<const double> step,
                              double first_slope, double width) const {
  std::array<double, 2> low{0, first_slope};
  std::array<double, 2> high{kInfinity, 0};
  double fraction = 1;
  for (int round = 0; round < 30; ++round) {
    std::vector<double> trial(slopes.begin(), slopes.end());
    add_scaled(trial, fraction, step);
    const double slope = dot(differentiate(trial, width, false).gradient, step);
    if (std::abs(slope) < 0.3 * first_slope) return fraction;
    (slope > 0 ? low : high) = {fraction, slope};
    fraction = std::isinf(high[0])
                   ? 2 * fraction
                   : std::lerp(low[0], high[0], std::clamp(low[1] / (low[1] - high[1]), 0.1, 0.9));
  }
  return low[0];
}

std::vector<double> GehanLoss::minimise(std::vector<double> slopes, double width,
                                        double final_width) const {
  if (slopes.empty()) return slopes;
  // A narrow window may hold too few pairs to curve the loss, so a little of a wide one's is added.
  const Matrix broad = differentiate(slopes, rows_->deviation(), true).information;
  for (bool is_last = false; !is_last; width /= 8) {
    is_last = width <= final_width;
    width = std::max(width, final_width);
    for (int round = 0; round < (is_last ? 100 : 10); ++round) {
      NewtonSystem system = differentiate(slopes, width, true);
      add_scaled(system.information.values(), 0.003, broad.values());
      std::vector<double> step = system.gradient;
      if (!solve_definite(system.information, step)) break;
      const double length = rows_->length_in_errors(step);
      if (length < (is_last ? 1e-7 : 0.1 * width / rows_->deviation())) break;
      add_scaled(slopes, search_line(slopes, step, dot(step, system.gradient), width), step);
    }
  }
  return slopes;
}

}  // namespace plateau
