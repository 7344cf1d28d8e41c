// Parses the arithmetic inside a formula term: log2(size / 10), I(age > 60).
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "design/expression.hpp"
#include "design/formula_tokens.hpp"

namespace plateau {

/// Gives the position among the model's inputs of the column with this name.
using InputOf = std::function<std::size_t(std::string_view name)>;

/// A whole expression, as found between brackets.
Expression parse_expression(FormulaTokens& tokens, const InputOf& input_of);

/// A name or a call, perhaps raised to a power: as much as may stand bare in a formula.
Expression parse_power(FormulaTokens& tokens, const InputOf& input_of);

}  // namespace plateau
