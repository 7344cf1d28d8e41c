// The clusters of a fit's rows.
#pragma once

#include "design/sample.hpp"

namespace plateau {

struct Clusters {
  const Column* column;
  Buffer<uint32_t> of_row = {};         ///< numbered as they first appear in the table
  std::vector<uint32_t> examples = {};  ///< a row of the table for each

  /// `rows` are the table's. Fails if there is only one cluster.
  static Clusters of(const Sample& sample, std::span<const uint32_t> rows);

  std::size_t size() const { return examples.size(); }

  /// Where a model ties a cluster's rows together, their one weight counts copies of the cluster.
  /// Fails if it differs among them.
  std::vector<double> copies(std::span<const double> weights, std::span<const uint32_t> rows) const;

  /// What a sandwich over so few clusters must be multiplied by. Fails if they are too few for one.
  double sandwich_factor(std::size_t parameters, Warnings& warnings) const;
};

}  // namespace plateau
