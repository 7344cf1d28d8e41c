// How a model turns a patient's inputs into linear predictors. It holds all that was learnt from
// the data (levels, knots, ranges, centres), so one row alone scores as it does in a batch.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "design/design.hpp"
#include "support/document.hpp"

namespace plateau {

struct Encoding {
  std::vector<Input> inputs;
  std::vector<Design> designs;
  KnotsByLabel knots;
  std::vector<std::string> other_columns;  ///< what a full stop in a formula stood for

  /// Coefficients are numbered through the designs in order.
  std::size_t first_coefficient(std::size_t design) const;
  std::size_t coefficient_count() const { return first_coefficient(designs.size()); }
};

/// Parses each formula, and adds to `inputs` the columns it names that are not yet there.
std::vector<Formula> parse_formulas(std::span<const DesignSpec> specs,
                                    std::span<const std::string> other_columns,
                                    std::vector<Input>& inputs);

Document save_encoding(const Encoding& encoding);
Encoding load_encoding(const Document& saved);

}  // namespace plateau
