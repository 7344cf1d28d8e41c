#include "model/kernel_curves.hpp"

#include <cmath>

namespace plateau {
namespace {

constexpr std::size_t kNoiseCells = kMaxNodes - 1;

}  // namespace

double LocalBandwidths::operator()(double x) const {
  const auto above = static_cast<std::size_t>(std::ranges::upper_bound(at, x) - at.begin());
  if (above == 0 || above == at.size()) return above == 0 ? widths.front() : widths.back();
  const double share = (x - at[above - 1]) / (at[above] - at[above - 1]);
  return widths[above - 1] * std::pow(widths[above] / widths[above - 1], share);
}

void KernelCurves::install(const std::shared_ptr<const KernelCurves>& curves, Model& model) {
  model.latency = curves;
  model.surface = curves;
}

Uncertainty KernelCurves::uncertainty() {
  BaselineNoise noise{std::vector<double>(kNoiseCells + 1, 1.0),
                      std::vector<double>(kNoiseCells + 1, 1.0 / kNoiseCells),
                      Matrix(0, kNoiseCells + 1)};
  noise.innovation[0] = 0;
  return {{}, std::move(noise), Coverage::one_patient};
}

double KernelCurves::cure_at(double x) const {
  LatencyState state(nullptr);
  return fill(x, state) ? state.curves[0][cells_.times.size()] : kMissing;
}

// A moment's position is the number of steps taken.
Moment KernelCurves::moment(double time) const {
  return {time, 0,
          static_cast<double>(std::ranges::upper_bound(cells_.times, time) - cells_.times.begin())};
}

bool KernelCurves::prepare(LatencyState& state) const {
  // With no event in the window everyone is cured, and nothing is known of the uncured.
  return fill(covariate_.value(state.inputs), state) &&
         (!state.stands_alone || state.curves[0][cells_.times.size()] < 1);
}

double KernelCurves::cumulative_hazard(const LatencyState& state, const Moment& at) const {
  const double cure = state.curves[0][cells_.times.size()];
  const double survival = state.curves[0][static_cast<std::size_t>(at.position)];
  return survival == 1 ? 0 : -std::log((survival - cure) / (1 - cure));
}

void KernelCurves::add_error(const LatencyState& state, std::size_t step, double by_log_survival,
                             Gradient& gradient, const BaselineNoise& noise) const {
  const double whole = state.curves[1][cells_.times.size()];
  if (whole > 0)
    gradient.add_baseline(kNoiseCells * (state.curves[1][step] / whole),
                          by_log_survival * std::sqrt(whole), noise);
}

void KernelCurves::add_slopes(const double* inputs, double derivative, Gradient& gradient,
                              const BaselineNoise& noise) const {
  LatencyState state(nullptr);
  fill(covariate_.value(inputs), state);
  const double cure = state.curves[0][cells_.times.size()];
  // Greenwood's variance vanishes at 0 and 1, where it means nothing.
  if (cure == 0 || cure == 1) gradient.add_baseline(kNoiseCells, kMissing, noise);
  add_error(state, cells_.times.size(), -derivative * cure, gradient, noise);
}

void KernelCurves::add_slopes(const LatencyState& state, const Moment& at,
                              const LatencySlope& slope) const {
  const auto step = static_cast<std::size_t>(at.position);
  const double cure = state.curves[0][cells_.times.size()];
  const double survival = state.curves[0][step];
  const double by = slope.by_cumulative_hazard;
  add_error(state, step, -by * survival / (survival - cure), *slope.gradient, *slope.noise);
  add_error(state, cells_.times.size(), by * cure * (1 / (survival - cure) - 1 / (1 - cure)),
            *slope.gradient, *slope.noise);
}

std::vector<WeightedMoment> KernelCurves::quadrature(double horizon) const {
  std::vector<WeightedMoment> rule;
  double from = 0;
  for (std::size_t step = 0; step <= cells_.times.size() && from <= horizon; ++step) {
    const double to = step < cells_.times.size() ? cells_.times[step] : horizon;
    rule.push_back({{from, 0, static_cast<double>(step)}, std::min(to, horizon) - from});
    from = to;
  }
  return rule;
}

std::vector<BaselineCurve> KernelCurves::tabulate(const double* /*predictors*/,
                                                  double /*follow_up*/) const {
  fail(Fault::argument,
       "A kernel model has no baseline: each value of its covariate has a curve of its own. "
       "Predict uncured_survival instead.");
}

Document KernelCurves::save() const {
  return Document::Fields{{"kind", std::string("kernel")},
                          {"times", Document::of_numbers(cells_.times)},
                          {"covariate", Document::of_numbers(cells_.x)},
                          {"steps_survived", Document::of_numbers(cells_.steps_survived)},
                          {"events", Document::of_numbers(cells_.events)},
                          {"weights", Document::of_numbers(cells_.weights)},
                          {"bandwidths_at", Document::of_numbers(bandwidths_.at)},
                          {"bandwidths", Document::of_numbers(bandwidths_.widths)}};
}

void KernelCurves::load(const Document& saved, Model& model) {
  KernelCells cells{saved["times"].numbers(), saved["covariate"].numbers()};
  cells.steps_survived = saved["steps_survived"].numbers(cells.x.size());
  cells.events = saved["events"].numbers(cells.x.size());
  cells.weights = saved["weights"].numbers(cells.x.size());
  LocalBandwidths bandwidths{saved["bandwidths_at"].numbers(), {}};
  bandwidths.widths = saved["bandwidths"].numbers(bandwidths.at.size());
  const std::vector<DesignColumn>& features = model.encoding.designs[0].features;
  const auto is_step = [&](double step) {
    return step >= 0 && step <= static_cast<double>(cells.times.size());
  };
  const bool has_its_noise = model.uncertainty.baseline().carry.size() == kNoiseCells + 1 ||
                             model.uncertainty.coverage() > Coverage::one_patient;
  require_sound(!cells.times.empty() && cells.times.size() <= kMaxKernelSteps &&
                    std::ranges::all_of(cells.steps_survived, is_step) && !bandwidths.at.empty() &&
                    features.size() == 1 && has_its_noise,
                "its kernel is malformed");
  install(std::make_shared<KernelCurves>(features[0], std::move(cells), std::move(bandwidths)),
          model);
}

}  // namespace plateau
