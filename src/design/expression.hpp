// Arithmetic on a patient's inputs, as written inside a formula term.
#pragma once

#include <cstddef>
#include <vector>

namespace plateau {

struct Expression {
  enum class Kind { input, constant, unary, binary };

  Kind kind = Kind::constant;
  std::size_t input = 0;
  double constant = 0;
  double (*unary)(double) = nullptr;
  double (*binary)(double, double) = nullptr;
  std::vector<Expression> operands = {};

  bool operator==(const Expression&) const = default;

  /// `inputs[i]` is the value of input i.
  template <class Inputs>
  double evaluate(const Inputs& inputs) const {
    return kind == Kind::input ? inputs[input] : compute(inputs);
  }

  /// Appends the inputs that this reads, with repeats.
  void list_inputs(std::vector<std::size_t>& inputs) const {
    if (kind == Kind::input) inputs.push_back(input);
    for (const Expression& operand : operands) operand.list_inputs(inputs);
  }

 private:
  template <class Inputs>
  double compute(const Inputs& inputs) const {
    if (kind == Kind::constant) return constant;
    const double first = operands[0].evaluate(inputs);
    return kind == Kind::unary ? unary(first) : binary(first, operands[1].evaluate(inputs));
  }
};

}  // namespace plateau
