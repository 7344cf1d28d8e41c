#include "estimators/kernel/bandwidth.hpp"

#include <cmath>
#include <tuple>

#include "numerics/matrix.hpp"
#include "numerics/samplers.hpp"
#include "numerics/weighted_quantiles.hpp"
#include "resampling/systematic.hpp"
#include "support/error.hpp"

namespace plateau {
namespace {

constexpr std::size_t kResamples = 999;
constexpr std::size_t kResamplesPerTask = 32;
constexpr uint64_t kBandwidthStreams = uint64_t{1} << 40U;  // clear of the bootstrap's

/// The quartiles' distance, scaled to be the standard deviation of a normal; or else the range's.
double robust_spread(std::vector<WeightedValue> values) {
  const std::vector<double> quantiles =
      weighted_quantiles(std::move(values), std::array{0.0, 0.25, 0.75, 1.0});
  return quantiles[2] > quantiles[1] ? (quantiles[2] - quantiles[1]) / 1.349
                                     : (quantiles[3] - quantiles[0]) / 4;
}

/// The loss is rough at small bandwidths, so this is the first minimum on the way down.
std::size_t widest_minimum(const PerBandwidth& losses) {
  std::size_t k = kBandwidthCount - 1;
  while (k > 0 && !(losses[k - 1] < losses[k])) --k;
  if (k == 0) k = kBandwidthCount - 1;
  while (k > 0 && losses[k - 1] < losses[k]) --k;
  return k;
}

}  // namespace

/// One task's workspace.
class BandwidthChooser::Scorer {
 public:
  explicit Scorer(const BandwidthChooser& chooser)
      : chooser_(&chooser),
        kernels_(&PLATEAU_DISPATCH(choose_isa(chooser.job_->simd()), compiled_grid_kernels)()),
        curves_(chooser.patients_.size() + 1) {}

  /// Finds the curves at `at` of the patients in `sample`.
  void fit(double at) {
    const std::size_t steps = chooser_->cells_.times.size();
    ends_.assign(2 * steps + 2, 0);
    for (const Patient& patient : sample) ++ends_[patient.key() + 1];
    events_by_step.assign(steps + 1, 0);
    for (std::size_t step = 1; step <= steps; ++step)
      events_by_step[step] = events_by_step[step - 1] + ends_[2 * step];
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    in_order_.resize(sample.size());
    for (const Patient& patient : sample)
      in_order_[ends_[patient.key()]++] = {(patient.x - at) * (patient.x - at), patient.had_event};
    kernels_->curves(in_order_, chooser_->inverse_squares_, curves_.data());
  }

  void to_latency() { kernels_->to_latency(std::span(curves_).first(events_by_step.back() + 1)); }

  /// Adds `gaps` to the losses, and clears them.
  void score() {
    kernels_->add_gaps(gaps, curves_.data(), losses);
    gaps.clear();
  }

  std::vector<Patient> sample;
  std::vector<std::size_t> events_by_step;
  std::vector<Gap> gaps;
  PerBandwidth losses{};

 private:
  const BandwidthChooser* chooser_;
  const GridKernels* kernels_;
  Buffer<PerBandwidth> curves_;
  std::vector<std::size_t> ends_;
  std::vector<Neighbour> in_order_;
};

BandwidthChooser::BandwidthChooser(const OrderedOutcomes& rows, std::span<const double> covariate,
                                   double seed, Job& job)
    : seed_(seed), job_(&job) {
  std::vector<std::size_t> order(covariate.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  // Events and the censored are each sampled evenly along the covariate.
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return std::tuple(-rows.event[i], covariate[i], rows.time[i]);
  });
  std::vector<double> weights(order.size());
  std::ranges::transform(order, weights.begin(), [&](std::size_t i) { return rows.weight[i]; });
  std::vector<std::size_t> kept = systematic_sample(weights, kMostPatients);
  for (std::size_t& position : kept) position = order[position];
  if (rows.event[kept[0]] == 0) kept[0] = order[0];
  const auto count = static_cast<double>(kept.size());
  scale_ = std::min(1.0, std::pow(count / std::max(std::reduce(weights.begin(), weights.end()),
                                                   static_cast<double>(weights.size())),
                                  0.2));

  std::ranges::sort(kept);
  std::array<std::vector<double>, 3> columns;
  std::vector<WeightedValue> values;
  for (const std::size_t i : kept) {
    patients_.push_back({covariate[i], rows.time[i], rows.event[i] != 0});
    columns[0].push_back(rows.time[i]);
    columns[1].push_back(rows.event[i]);
    columns[2].push_back(covariate[i]);
    values.push_back({covariate[i], 1});
  }
  cells_ = KernelCells::gather({columns[0], columns[1], std::vector<double>(kept.size(), 1.0)},
                               columns[2], 0, kMaxKernelSteps);
  for (Patient& patient : patients_)
    patient.steps = static_cast<std::size_t>(std::ranges::upper_bound(cells_.times, patient.time) -
                                             cells_.times.begin());
  std::ranges::sort(patients_, {}, [](const Patient& patient) {
    return std::tuple(patient.x, patient.time, patient.had_event);
  });

  const double spread = robust_spread(std::move(values));
  if (!(spread > 0))
    fail(Fault::data,
         "Nearly all the patients have one value of the covariate, so no bandwidth can be chosen. "
         "Set option bandwidth.");
  for (std::size_t k = 0; k < grid_.size(); ++k) {
    grid_[k] = 0.1 * spread * std::pow(30, static_cast<double>(k) / (kBandwidthCount - 1));
    inverse_squares_[k] = 1 / (grid_[k] * grid_[k]);
  }
}

double BandwidthChooser::pilot(double at) const {
  const auto count = std::ssize(patients_);
  const std::ptrdiff_t quarter = std::max<std::ptrdiff_t>(1, count / 4);
  const std::ptrdiff_t below =
      std::ranges::lower_bound(patients_, at, {}, &Patient::x) - patients_.begin() - quarter;
  const std::ptrdiff_t above =
      std::ranges::upper_bound(patients_, at, {}, &Patient::x) - patients_.begin() + quarter - 1;
  const double span = patients_[static_cast<std::size_t>(std::min(above, count - 1))].x -
                      patients_[static_cast<std::size_t>(std::max<std::ptrdiff_t>(below, 0))].x;
  return span / (below < 0 && above >= count ? 1 : 2) *
         std::pow(100 / static_cast<double>(count), 1.0 / 9);
}

/// The bandwidth doubles until somebody lies within it.
std::vector<double> BandwidthChooser::curve_at(double at, double bandwidth) const {
  std::vector<double> survival(cells_.times.size() + 1);
  std::vector<double> variance(survival.size());
  while (!cells_.beran(at, bandwidth, survival, variance)) bandwidth *= 2;
  return survival;
}

PerBandwidth BandwidthChooser::total_losses(
    std::size_t count, const std::function<void(std::size_t, Scorer&)>& task) const {
  std::vector<PerBandwidth> parts((count + kResamplesPerTask - 1) / kResamplesPerTask);
  job_->for_ranges(count, kResamplesPerTask, [&](Range range) {
    Scorer scorer(*this);
    for (std::size_t k = range.begin; k < range.end; ++k) task(k, scorer);
    parts[range.begin / kResamplesPerTask] = scorer.losses;
  });
  PerBandwidth total{};
  for (const PerBandwidth& part : parts) add_scaled(total, 1, part);
  return total;
}

double BandwidthChooser::least(const PerBandwidth& losses) const {
  return scale_ *
         grid_[static_cast<std::size_t>(
             std::min_element(losses.begin(), losses.begin() + kBandwidthCount) - losses.begin())];
}

// Each patient keeps their covariate, and takes the outcome of a neighbour drawn by the kernel.
std::vector<double> BandwidthChooser::by_bootstrap_of_cure(std::span<const double> at) const {
  std::vector<double> chosen;
  for (const double point : at) {
    job_->report("Choosing bandwidths",
                 static_cast<double>(chosen.size()) / static_cast<double>(at.size()));
    const double width = pilot(point);
    const double cure = curve_at(point, width).back();
    std::vector<Range> windows;
    windows.reserve(patients_.size());
    for (const Patient& patient : patients_) {
      windows.push_back(
          {static_cast<std::size_t>(
               std::ranges::lower_bound(patients_, patient.x - width, {}, &Patient::x) -
               patients_.begin()),
           static_cast<std::size_t>(
               std::ranges::upper_bound(patients_, patient.x + width, {}, &Patient::x) -
               patients_.begin())});
    }
    chosen.push_back(least(total_losses(kResamples, [&](std::size_t resample, Scorer& scorer) {
      RandomStream random(seed_, kBandwidthStreams + resample);
      scorer.sample.clear();
      while (scorer.sample.size() < patients_.size()) {
        // The whole part of one draw proposes a neighbour, and its fraction accepts or rejects.
        const std::size_t i = scorer.sample.size();
        const double draw = random.uniform() * static_cast<double>(windows[i].size());
        const auto offset = static_cast<std::size_t>(draw);
        const Patient& donor = patients_[windows[i].begin + offset];
        if (draw - static_cast<double>(offset) < epanechnikov((donor.x - patients_[i].x) / width))
          scorer.sample.push_back({patients_[i].x, donor.time, donor.had_event, donor.steps});
      }
      scorer.fit(point);
      scorer.gaps.push_back({scorer.events_by_step.back(), cure, 1});
      scorer.score();
    })));
  }
  return chosen;
}

/// By Kaplan-Meier: the chance of being censored after no more than 0, 1, ... steps. What it leaves
/// at the end goes to the last.
std::vector<double> BandwidthChooser::censoring_distribution() const {
  std::vector<double> leaving(2 * cells_.times.size() + 1);
  for (const Patient& patient : patients_) ++leaving[patient.key()];
  auto at_risk = static_cast<double>(patients_.size());
  double uncensored = 1;
  std::vector<double> distribution;
  for (std::size_t key = 0; key < leaving.size(); at_risk -= leaving[key++]) {
    if (key % 2 == 1) continue;
    uncensored *= 1 - leaving[key] / std::max(at_risk, 1.0);
    distribution.push_back(1 - uncensored);
  }
  distribution.back() = 1;
  return distribution;
}

// Times come from each patient's own pilot curve, and censoring from everyone's. The loss is the
// integrated squared error up to the upper quartile of the times.
std::vector<double> BandwidthChooser::by_bootstrap_of_latency(std::span<const double> at) const {
  std::vector<std::vector<double>> own_curves;
  std::vector<WeightedValue> times;
  for (const Patient& patient : patients_) {
    own_curves.push_back(curve_at(patient.x, pilot(patient.x)));
    times.push_back({patient.time, 1});
  }
  const std::vector<double> censoring = censoring_distribution();
  const std::vector<double>& steps = cells_.times;
  const double horizon =
      std::max(weighted_quantiles(std::move(times), std::array{0.75})[0], steps[steps.size() / 2]);
  Buffer<Patient> drawn(kResamples * patients_.size());
  job_->for_each(kResamples, [&](std::size_t resample) {
    RandomStream random(seed_, kBandwidthStreams + resample);
    for (std::size_t i = 0; i < patients_.size(); ++i) {
      const auto followed = static_cast<std::size_t>(
          std::ranges::lower_bound(censoring, random.uniform()) - censoring.begin());
      const auto onset = static_cast<std::size_t>(
          std::ranges::lower_bound(own_curves[i], random.uniform(), std::greater()) -
          own_curves[i].begin());
      drawn[resample * patients_.size() + i] = {patients_[i].x, 0, onset <= followed,
                                                std::min(onset, followed)};
    }
  });
  std::vector<double> chosen;
  for (const double point : at) {
    job_->report("Choosing bandwidths",
                 static_cast<double>(chosen.size()) / static_cast<double>(at.size()));
    const std::vector<double> curve = curve_at(point, pilot(point));
    chosen.push_back(least(total_losses(kResamples, [&](std::size_t resample, Scorer& scorer) {
      const std::span<const Patient> own =
          std::span(drawn).subspan(resample * patients_.size(), patients_.size());
      scorer.sample.assign(own.begin(), own.end());
      scorer.fit(point);
      scorer.to_latency();
      for (std::size_t step = 1; step <= steps.size() && steps[step - 1] < horizon; ++step) {
        const double latency =
            curve.back() < 1 ? (curve[step] - curve.back()) / (1 - curve.back()) : 0;
        scorer.gaps.push_back(
            {scorer.events_by_step[step], latency,
             (step < steps.size() ? std::min(steps[step], horizon) : horizon) - steps[step - 1]});
      }
      scorer.score();
    })));
  }
  return chosen;
}

void BandwidthChooser::list_known_times(const Patient& out, Scorer& scorer) const {
  // By step: the times by which the patient had had the event, and had not.
  std::vector<std::array<double, 2>> counts(scorer.events_by_step.size());
  for (const Patient& other : patients_) {
    const bool came_first = out.time <= other.time;
    if (&other == &out || (came_first ? out.had_event : other.had_event))
      ++counts[other.steps][came_first ? 0 : 1];
  }
  for (std::size_t step = 0; step < counts.size(); ++step) {
    const double count = counts[step][0] + counts[step][1];
    if (count > 0)
      scorer.gaps.push_back({scorer.events_by_step[step], counts[step][1] / count, count});
  }
}

// Each patient is left out, and set against the curve at every time at which it is known whether
// they had yet had the event.
std::vector<double> BandwidthChooser::by_cross_validation(std::span<const double> at,
                                                          bool pooled) const {
  std::vector<double> chosen;
  for (const double point : pooled ? at.first(1) : at) {
    const PerBandwidth losses = total_losses(patients_.size(), [&](std::size_t i, Scorer& scorer) {
      const Patient& out = patients_[i];
      scorer.sample = patients_;
      scorer.sample.erase(scorer.sample.begin() + static_cast<std::ptrdiff_t>(i));
      scorer.fit(pooled ? out.x : point);
      list_known_times(out, scorer);
      scorer.score();
    });
    chosen.push_back(scale_ * grid_[widest_minimum(losses)]);
  }
  chosen.resize(at.size(), chosen[0]);
  return chosen;
}

std::vector<double> BandwidthChooser::choose(BandwidthRule rule, std::span<const double> at) const {
  if (rule == BandwidthRule::cure) return by_bootstrap_of_cure(at);
  if (rule == BandwidthRule::latency) return by_bootstrap_of_latency(at);
  return by_cross_validation(at, rule == BandwidthRule::pooled_cross_validation);
}

}  // namespace plateau
