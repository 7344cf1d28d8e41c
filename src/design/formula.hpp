// The right-hand side of an R-style formula, expanded into terms.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "design/expression_parser.hpp"

namespace plateau {

/// One thing a term can be made of: age, log(size), factor(stage), ns(age, 3), offset(x).
struct Variable {
  enum class Kind { plain, factor, spline, offset };

  Kind kind = Kind::plain;
  std::string label;
  Expression expression;
  std::size_t spline_df = 0;
};

/// The variables whose product a term is, as ascending positions in Formula::variables.
using Term = std::vector<std::size_t>;

struct Formula {
  bool intercept = true;
  bool uses_other_columns = false;
  std::vector<Variable> variables;
  std::vector<Term> terms;  ///< in the order written
};

/// `option` names the formula in messages. A full stop stands for `other_columns`. Variables that
/// the formula takes away again, as in ". - id", are left out and never reach `input_of`.
Formula parse_formula(std::string_view option, std::string_view text,
                      std::span<const std::string> other_columns, const InputOf& input_of);

}  // namespace plateau
