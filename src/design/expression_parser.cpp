#include "design/expression_parser.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/buffer.hpp"
#include "support/limits.hpp"

namespace plateau {
namespace {

struct Function {
  std::string_view name;
  double (*apply)(double);
};

constexpr std::array<Function, 8> kFunctions{{
    {"log", [](double x) { return std::log(x); }},
    {"log2", [](double x) { return std::log2(x); }},
    {"log10", [](double x) { return std::log10(x); }},
    {"log1p", [](double x) { return std::log1p(x); }},
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"exp", [](double x) { return std::exp(x); }},
    {"abs", [](double x) { return std::abs(x); }},
    {"I", [](double x) { return x; }},
}};

/// A comparison with an undefined side, such as log(-1) > 0, is undefined too.
template <class Compare>
double compare(double a, double b) {
  return std::isunordered(a, b) ? kMissing : static_cast<double>(Compare()(a, b));
}

struct Operator {
  std::string_view symbol;
  int precedence;
  double (*apply)(double, double);
};

constexpr int kTightestPrecedence = 2;
constexpr std::array<Operator, 10> kOperators{{
    {"<", 0, compare<std::less<>>},
    {"<=", 0, compare<std::less_equal<>>},
    {">", 0, compare<std::greater<>>},
    {">=", 0, compare<std::greater_equal<>>},
    {"==", 0, compare<std::equal_to<>>},
    {"!=", 0, compare<std::not_equal_to<>>},
    {"+", 1, [](double a, double b) { return a + b; }},
    {"-", 1, [](double a, double b) { return a - b; }},
    {"*", 2, [](double a, double b) { return a * b; }},
    {"/", 2, [](double a, double b) { return a / b; }},
}};

Expression applied(double (*function)(double), Expression operand) {
  Expression result{.kind = Expression::Kind::unary, .unary = function};
  result.operands.push_back(std::move(operand));
  return result;
}

Expression applied(double (*function)(double, double), Expression left, Expression right) {
  Expression result{.kind = Expression::Kind::binary, .binary = function};
  result.operands.push_back(std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

class ExpressionParser {
 public:
  ExpressionParser(FormulaTokens& tokens, const InputOf& input_of)
      : tokens_(&tokens), input_of_(&input_of), start_(tokens.mark()) {}

  Expression binary(int precedence = 0) {
    if (precedence > kTightestPrecedence) return signed_power();
    Expression left = binary(precedence + 1);
    while (true) {
      const auto* found = std::ranges::find_if(kOperators, [&](const Operator& candidate) {
        return candidate.precedence == precedence && tokens_->sees(candidate.symbol);
      });
      if (found == kOperators.end()) return left;
      tokens_->take();
      left = applied(found->apply, std::move(left), binary(precedence + 1));
    }
  }

  Expression power() {
    Expression base = primary();
    if (!tokens_->take_if("^")) return base;
    const FormulaTokens::Nested nested(*tokens_);
    return applied([](double a, double b) { return b == 2 ? a * a : std::pow(a, b); },
                   std::move(base), signed_power());
  }

 private:
  Expression signed_power() {
    if (!tokens_->take_if("-")) return power();
    const FormulaTokens::Nested nested(*tokens_);
    return applied([](double x) { return -x; }, signed_power());
  }

  Expression primary() {
    if (tokens_->mark() - start_ > kMaxExpressionSize) {
      fail(Fault::limit, "A formula term is longer than the limit of ", kMaxExpressionSize,
           " numbers, names and operators. Compute it as a column instead.");
    }
    if (tokens_->sees_call()) return call();
    if (tokens_->sees("(")) return bracketed();
    if (tokens_->peek().kind == Token::Kind::number) {
      return {.constant = parse_number(tokens_->take().text).value_or(kMissing)};
    }
    if (tokens_->peek().kind != Token::Kind::name) tokens_->fail_here("expected a column name.");
    return {.kind = Expression::Kind::input, .input = (*input_of_)(tokens_->take().text)};
  }

  Expression call() {
    const auto* function = std::ranges::find(kFunctions, tokens_->peek().text, &Function::name);
    if (function == kFunctions.end()) {
      tokens_->fail_here(
          "this function is not available here. A term may use log, log2, log10, log1p, sqrt, exp, "
          "abs and I, or be factor(x), ns(x, df) or offset(x).");
    }
    tokens_->take();
    return applied(function->apply, bracketed());
  }

  Expression bracketed() {
    const FormulaTokens::Nested nested(*tokens_);
    tokens_->expect("(");
    Expression inner = binary();
    tokens_->expect(")");
    return inner;
  }

  FormulaTokens* tokens_;
  const InputOf* input_of_;
  std::size_t start_;
};

}  // namespace

Expression parse_expression(FormulaTokens& tokens, const InputOf& input_of) {
  return ExpressionParser(tokens, input_of).binary();
}

Expression parse_power(FormulaTokens& tokens, const InputOf& input_of) {
  return ExpressionParser(tokens, input_of).power();
}

}  // namespace plateau
