// Any column as categories: of a grouping, a stratum or a cluster.
#pragma once

#include "table/table.hpp"

namespace plateau {

struct Categories {
  Buffer<int32_t> codes;  ///< by row; kMissingCode for a gap
  std::size_t count = 0;
  std::vector<std::string> labels = {};
};

/// Equal values get equal codes, in no promised order, and there are no labels.
Categories number_categories(const Column& column);

/// In sorted order, with labels. Fails on values that look mistyped, or on more than `most`; `use`
/// says what they were wanted for.
Categories sorted_categories(const Column& column, std::size_t most, std::string_view use);

/// Numerals by value, then words alphabetically whatever their letter case.
void sort_labels(std::vector<std::string>& labels);

}  // namespace plateau
