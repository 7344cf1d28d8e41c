// Both parts of a model from networks. Output 0 is the log odds of being uncured, and a softmax of
// the rest gives the chance that the event falls in each of some bins of time.
#pragma once

#include "learners/network.hpp"
#include "model/features.hpp"
#include "model/model.hpp"

namespace plateau {

/// Each holds a tenth of the events. A model without cure has one more, for after the last.
inline constexpr std::size_t kTimeBins = 10;

inline std::size_t count_time_bins(bool has_cure) { return kTimeBins + (has_cure ? 0 : 1); }

/// Counts time in bins, by the share of all the events so far. So within a bin, a patient's events
/// are spread as everyone's are.
struct EventClock {
  std::vector<double> times;
  std::vector<double> positions;  ///< just after each time; the last is kTimeBins

  double after_steps(std::ptrdiff_t count) const {
    return count == 0 ? 0 : positions[static_cast<std::size_t>(count) - 1];
  }
  double at(double time) const {
    return after_steps(std::ranges::upper_bound(times, time) - times.begin());
  }
};

/// How much of a bin lies between two positions.
inline double overlap(std::size_t bin, double from, double to) {
  const auto start = static_cast<double>(bin);
  return std::max(0.0, std::min(to, start + 1) - std::max(from, start));
}

class NeuralCurves final : public Latency, public Surface {
 public:
  NeuralCurves(Features features, std::vector<Network> networks, EventClock clock)
      : features_(std::move(features)), networks_(std::move(networks)), clock_(std::move(clock)) {}

  /// Makes these the model's latency and, if it has cure, its incidence.
  static void install(const std::shared_ptr<const NeuralCurves>& curves, Model& model);
  static void load(const Document& saved, Model& model);

  double value(const double* inputs) const override;

  bool is_stepped() const override { return true; }
  std::string_view coefficient_scale() const override { return "none"; }
  std::span<const double> breaks() const override { return clock_.times; }
  Moment moment(double time) const override { return {time, 0, clock_.at(time)}; }
  bool prepare(LatencyState& state) const override;
  double cumulative_hazard(const LatencyState& state, const Moment& at) const override;

  /// Its intervals come from an ensemble.
  using Surface::add_slopes;
  void add_slopes(const LatencyState& /*state*/, const Moment& /*at*/,
                  const LatencySlope& /*slope*/) const override {}

  std::vector<BaselineCurve> tabulate(const double* predictors, double follow_up) const override;
  Document save() const override;

 private:
  using Outputs = std::array<double, kTimeBins + 2>;

  /// The mean over the networks. Nothing if a feature is undefined.
  std::optional<Outputs> outputs(const double* inputs) const;
  std::size_t bin_count() const { return networks_[0].outputs - 1; }

  Features features_;
  std::vector<Network> networks_;
  EventClock clock_;
};

}  // namespace plateau
