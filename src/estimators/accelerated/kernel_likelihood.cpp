#include <numbers>
#include <numeric>
#include <utility>

#include "estimators/accelerated/estimate.hpp"
#include "numerics/simplex.hpp"

namespace plateau {
namespace {

// A normal density is the convolution of two narrower ones, and the trapezoid rule with this
// spacing gives that integral to ten digits. So masses are spread onto a grid and read back from
// it, in time proportional to their number.
constexpr double kSpacing = 0.45;  // in bandwidths
constexpr std::size_t kHalfSpan = 11;
using Footprint = std::array<double, 2 * kHalfSpan + 1>;

/// exp(-x^2) at the grid points round a place that is `offset` of a spacing past the middle one.
Footprint footprint(double offset) {
  constexpr double kSquare = kSpacing * kSpacing;
  static const Footprint centred = [] {
    Footprint values{};
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = std::exp(-kSquare * std::pow(static_cast<double>(k) - kHalfSpan, 2));
    return values;
  }();
  Footprint values = centred;
  const double growth = std::exp(2 * kSquare * offset);
  double tilt = std::exp(-kSquare * offset * (offset + 2 * kHalfSpan));
  for (double& value : values) value *= std::exchange(tilt, tilt * growth);
  return values;
}

/// At each of the ascending `points`, the sum of each one's mass times a normal density about it.
Buffer<double> smooth_masses(std::span<const double> points, std::span<const double> masses,
                             double bandwidth) {
  Buffer<double> places(points.size(), 0.0);
  for (std::size_t k = 1; k < places.size(); ++k) {
    // A gap wider than two footprints might as well be just that wide.
    places[k] = places[k - 1] +
                std::min((points[k] - points[k - 1]) / (bandwidth * kSpacing), 2.0 * kHalfSpan + 2);
  }
  const auto cell = [&](std::size_t k) { return static_cast<std::size_t>(places[k]); };
  const auto footprint_of = [&](std::size_t k) {
    return footprint(places[k] - static_cast<double>(cell(k)));
  };
  Buffer<double> grid(cell(places.size() - 1) + Footprint().size(), 0.0);
  for (std::size_t k = 0; k < places.size(); ++k)
    add_scaled(std::span(grid).subspan(cell(k)), masses[k], footprint_of(k));
  Buffer<double> densities(points.size());
  for (std::size_t k = 0; k < places.size(); ++k) {
    const Footprint shape = footprint_of(k);
    densities[k] = std::transform_reduce(shape.begin(), shape.end(), &grid[cell(k)], 0.0) *
                   kSpacing / (std::numbers::pi * bandwidth);
  }
  return densities;
}

/// The share of the errors that lies at each step, and beyond it.
std::array<Buffer<double>, 2> error_distribution(const RiskTable& risk) {
  Buffer<double> masses(risk.size());
  Buffer<double> beyond(risk.size());
  double later = 0;
  for (std::size_t k = risk.size(); k-- > 0; later += masses[k]) {
    masses[k] = (k == 0 ? 1 : risk.survival[k - 1]) * risk.events[k] / risk.at_risk[k] /
                (1 - risk.survival.back());
    beyond[k] = later;
  }
  return {std::move(masses), std::move(beyond)};
}

}  // namespace

KernelLikelihood::KernelLikelihood(const AftRows& rows, Link link, std::vector<double> incidence)
    : rows_(&rows),
      incidence_(rows.design(), link, rows.event(), std::move(incidence), rows.job()),
      bandwidth_(
          std::pow(8 * std::numbers::sqrt2 / 3 /
                       std::reduce(rows.design().weights().begin(), rows.design().weights().end()),
                   0.2) *
          rows.deviation()) {}

double KernelLikelihood::log_densities(std::span<const double> slopes,
                                       Buffer<double>& hazards) const {
  const Residuals sorted = rows_->residuals(slopes);
  const RiskTable risk = sorted.risk_table();
  const auto [masses, beyond] = error_distribution(risk);
  hazards.resize(sorted.rows.size());
  for (std::size_t i = 0, passed = 0; i < hazards.size(); ++i) {
    while (passed < risk.size() && risk.time[passed] <= sorted.values[i]) ++passed;
    double& hazard = hazards[sorted.rows[i]] = 0;
    if (sorted.event[i] == 0 && passed > 0)
      hazard = passed == risk.size() ? kCertainHazard : -std::log(beyond[passed - 1]);
  }
  return rows_->design().kernels().sum_of_logs(smooth_masses(risk.time, masses, bandwidth_).data(),
                                               risk.events.data(), risk.size());
}

double KernelLikelihood::profile(std::span<const double> slopes) {
  const double densities = log_densities(slopes, hazards_);
  return densities + incidence_.maximise(hazards_, Precision::close).value;
}

AftEstimate KernelLikelihood::maximise(const std::vector<double>& start) {
  // In standard errors of the slopes.
  constexpr std::array kSimplexSizes{1.0, -1.0, 0.5, -0.5, 0.25, -0.25, 2.0, -2.0};
  constexpr double kSimplexTolerance = 0.01;
  const auto slopes_at = [&](std::span<const double> errors) {
    std::vector<double> slopes = rows_->from_errors(errors);
    add_scaled(slopes, 1, start);
    return slopes;
  };
  Vertex best{std::vector<double>(start.size()), profile(start)};
  int searches = 0;
  for (const double size : start.empty() ? std::span<const double>() : kSimplexSizes) {
    const Job::Part part(rows_->job(), static_cast<std::size_t>(searches++), kSimplexSizes.size());
    best =
        simplex_search([&](std::span<const double> errors) { return profile(slopes_at(errors)); },
                       best, size, kSimplexTolerance);
  }

  AftEstimate estimate{{}, slopes_at(best.point)};
  const double densities = log_densities(estimate.slopes, hazards_);
  estimate.result = incidence_.maximise(hazards_, Precision::full);
  estimate.result.value += densities;
  estimate.result.iterations = searches;
  estimate.incidence = incidence_.coefficients();
  estimate.incidence_only = incidence_.covariance(estimate.result);
  const Residuals sorted = rows_->residuals(estimate.slopes);
  const RiskTable risk = sorted.risk_table();
  const auto [masses, beyond] = error_distribution(risk);
  for (std::size_t k = 0; k < risk.size(); ++k) {
    estimate.baseline.times.push_back(risk.time[k] + sorted.least);
    estimate.baseline.cumulative.push_back(std::max(0.0, -std::log(beyond[k])));
  }
  estimate.baseline.tail = Beyond::zero;
  return estimate;
}

}  // namespace plateau
