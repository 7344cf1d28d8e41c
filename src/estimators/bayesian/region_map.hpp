// Regions, and which of them share a border.
#pragma once

#include "design/sample.hpp"
#include "numerics/graph_determinant.hpp"

namespace plateau {

struct RegionMap {
  std::vector<std::string> names;  ///< sorted
  Edges borders;

  /// Reads option neighbours.
  static RegionMap read(OptionReader& options);

  /// The region of each of `rows`, from the sample's clusters. Fails on one that is not known.
  std::vector<uint32_t> regions_of(const Sample& sample, std::span<const uint32_t> rows) const;

  /// As option neighbours takes it.
  Table as_table() const;
};

}  // namespace plateau
