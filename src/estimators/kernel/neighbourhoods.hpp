// Beran's estimator over several covariates: a product kernel in the continuous ones, within each
// combination of the two-valued ones.
#pragma once

#include "nonparametric/risk_table.hpp"
#include "numerics/matrix.hpp"
#include "support/job.hpp"

namespace plateau {

/// A row that stands for some like it.
struct AnchorRow {
  uint32_t row;
  double weight;
  double cure = 0;
};

class Neighbourhoods {
 public:
  /// Bandwidths are in standard deviations of each column. The rows must outlive this.
  Neighbourhoods(const OrderedOutcomes& rows, std::span<const double* const> columns);

  bool needs_bandwidth() const { return coordinates_.rows() > 0; }

  /// By cross-validation of the distribution of the observed time, then narrowed, because the
  /// regression that follows averages away noise but not bias.
  double choose_bandwidth() const;

  /// The cure probability at each row or, beyond a few thousand, at an even sample of them.
  std::vector<AnchorRow> cure_probabilities(double bandwidth, Job& job) const;

 private:
  double nearness(uint32_t one, uint32_t other, double inverse_bandwidth) const;
  double beran_plateau(uint32_t row, double bandwidth) const;

  OrderedOutcomes rows_;
  Matrix coordinates_;  ///< a column per row
  std::vector<uint32_t> cell_of_row_;
  std::vector<std::vector<uint32_t>> cells_;  ///< each one's rows, in order of time
  std::vector<uint32_t> even_order_;          ///< by cell, then by the first coordinate
  double total_weight_;
};

}  // namespace plateau
