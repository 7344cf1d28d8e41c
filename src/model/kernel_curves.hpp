// Both parts of a kernel model. The cure probability q is where Beran's curve S ends, and
// Su = (S - q) / (1 - q). The link is the identity.
#pragma once

#include "model/model.hpp"
#include "nonparametric/beran.hpp"

namespace plateau {

/// Bandwidths at some values of the covariate. Between those their log is linear; outside, level.
struct LocalBandwidths {
  std::vector<double> at;
  std::vector<double> widths;

  double operator()(double x) const;
};

class KernelCurves final : public Latency, public Surface {
 public:
  KernelCurves(DesignColumn covariate, KernelCells cells, LocalBandwidths bandwidths)
      : covariate_(std::move(covariate)),
        cells_(std::move(cells)),
        bandwidths_(std::move(bandwidths)) {}

  /// Makes these the model's incidence and latency.
  static void install(const std::shared_ptr<const KernelCurves>& curves, Model& model);
  static void load(const Document& saved, Model& model);

  /// The error in log S is a Brownian motion in its own variance. This is one of unit length.
  static Uncertainty uncertainty();

  /// NaN if no row is near enough.
  double cure_at(double x) const;

  double value(const double* inputs) const override {
    return 1 - cure_at(covariate_.value(inputs));
  }
  void add_slopes(const double* inputs, double derivative, Gradient& gradient,
                  const BaselineNoise& noise) const override;

  bool is_stepped() const override { return true; }
  std::string_view coefficient_scale() const override { return "none"; }
  std::span<const double> breaks() const override { return cells_.times; }
  Moment moment(double time) const override;
  bool prepare(LatencyState& state) const override;
  double cumulative_hazard(const LatencyState& state, const Moment& at) const override;
  void add_slopes(const LatencyState& state, const Moment& at,
                  const LatencySlope& slope) const override;
  std::vector<WeightedMoment> quadrature(double horizon) const override;
  bool holds_patients() const override { return true; }
  std::vector<BaselineCurve> tabulate(const double* predictors, double follow_up) const override;
  Document save() const override;

 private:
  bool fill(double x, LatencyState& state) const {
    return cells_.beran(x, bandwidths_(x), state.curves[0], state.curves[1]);
  }
  void add_error(const LatencyState& state, std::size_t step, double by_log_survival,
                 Gradient& gradient, const BaselineNoise& noise) const;

  DesignColumn covariate_;
  KernelCells cells_;
  LocalBandwidths bandwidths_;
};

}  // namespace plateau
