// The rows of an accelerated failure time fit, log T = z'b + e, and their residuals e.
#pragma once

#include "design/design_matrix.hpp"
#include "nonparametric/risk_table.hpp"
#include "numerics/sort.hpp"

namespace plateau {

/// In order of residual, with events first at a tie.
struct Residuals {
  Buffer<uint32_t> rows;  ///< of the design
  Buffer<double> values;  ///< less `least`, so that none is negative
  Buffer<double> event = {};
  Buffer<double> weight = {};
  double least = 0;

  RiskTable risk_table() const { return make_risk_table({values, event, weight}); }
};

class AftRows {
 public:
  /// The design's last predictor is the latency. Everything must outlive this. Fails if the events
  /// alone do not determine a least-squares fit.
  AftRows(const DesignMatrix& design, const Encoding& encoding, std::span<const double> time,
          std::span<const double> event, Job& job);

  const DesignMatrix& design() const { return *design_; }
  std::span<const double> event() const { return event_; }
  Job& job() const { return *job_; }

  /// The latency's columns and offsets, as the only predictor.
  const DesignMatrix& latency() const { return latency_; }

  Residuals residuals(std::span<const double> slopes) const;

  /// Of the events' least-squares fit: its slopes, and the standard deviation of its residuals.
  const std::vector<double>& least_squares() const { return slopes_; }
  double deviation() const { return deviation_; }

  /// The change in the slopes that is `errors` long in that fit's standard errors; and the length
  /// of a change in them.
  std::vector<double> from_errors(std::span<const double> errors) const;
  double length_in_errors(std::span<const double> change) const;

 private:
  void fit_least_squares(const Encoding& encoding);

  const DesignMatrix* design_;
  DesignMatrix latency_;
  std::span<const double> event_;
  Job* job_;
  Buffer<double> log_time_;
  Buffer<uint32_t> events_first_;
  std::vector<double> slopes_;
  Matrix root_;  ///< of the events' sums of squares about their means
  double deviation_ = 0;
};

}  // namespace plateau
