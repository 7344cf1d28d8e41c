#include "design/formula.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "support/limits.hpp"

namespace plateau {
namespace {

/// Terms in order of first appearance, each once.
class TermList {
 public:
  const std::vector<Term>& terms() const { return terms_; }

  void add(const Term& term) {
    if (!seen_.insert(term).second) return;
    terms_.push_back(term);
    if (terms_.size() > kMaxCandidates) {
      fail(Fault::limit, "A formula expands to more than the limit of ", kMaxCandidates,
           " terms. Use fewer variables or interactions.");
    }
  }

  void add(const TermList& other) {
    for (const Term& term : other.terms_) add(term);
  }

  void remove(const TermList& other) {
    std::erase_if(terms_, [&](const Term& term) { return other.seen_.contains(term); });
    for (const Term& term : other.terms_) seen_.erase(term);
  }

  /// a:b
  TermList interacted_with(const TermList& other) const {
    TermList result;
    for (const Term& left : terms_) {
      for (const Term& right : other.terms_) {
        Term both;
        std::ranges::set_union(left, right, std::back_inserter(both));
        result.add(both);
      }
    }
    return result;
  }

  /// a*b = a + b + a:b
  void cross_with(const TermList& other) {
    const TermList products = interacted_with(other);
    add(other);
    add(products);
    std::ranges::stable_sort(terms_, {}, &Term::size);
  }

 private:
  std::vector<Term> terms_;
  std::set<Term> seen_;
};

class FormulaParser {
 public:
  FormulaParser(FormulaTokens tokens, std::span<const std::string> other_columns,
                const InputOf& input_of)
      : tokens_(std::move(tokens)), other_columns_(other_columns), input_of_(&input_of) {}

  Formula parse() {
    tokens_.take_if("~");
    formula_.terms = sum().terms();
    if (tokens_.sees("~")) {
      tokens_.fail_here("give only the right-hand side; options time and event name the outcome.");
    }
    if (tokens_.peek().kind != Token::Kind::end) {
      tokens_.fail_here(
          "expected +, -, * or : between terms. Put arithmetic inside I(), and a "
          "name with spaces or symbols in `back quotes`.");
    }
    for (const Term& term : formula_.terms) {
      for (const std::size_t index : term) {
        if (term.size() > 1 && formula_.variables[index].kind == Variable::Kind::offset) {
          tokens_.fail_here("an offset cannot be part of an interaction.");
        }
      }
    }
    return std::move(formula_);
  }

 private:
  TermList sum() {
    TermList result;
    tokens_.take_if("+");
    do {
      const bool removing = tokens_.take_if("-");
      if (tokens_.peek().kind == Token::Kind::number) {
        set_intercept(removing);
      } else if (removing) {
        result.remove(product());
      } else {
        result.add(product());
      }
    } while (tokens_.sees("-") || tokens_.take_if("+"));
    return result;
  }

  void set_intercept(bool removing) {
    const std::string_view number = tokens_.peek().text;
    if (number != "0" && number != "1") {
      tokens_.fail_here("only 0 and 1 can stand alone. Put arithmetic inside I().");
    }
    formula_.intercept = (number == "1") != removing;
    tokens_.take();
  }

  TermList product() {
    TermList result = interaction();
    while (tokens_.take_if("*")) result.cross_with(interaction());
    return result;
  }

  TermList interaction() {
    TermList result = operand();
    while (tokens_.take_if(":")) result = result.interacted_with(operand());
    return result;
  }

  TermList operand() {
    TermList result;
    if (tokens_.take_if("(")) {
      const FormulaTokens::Nested nested(tokens_);
      result = sum();
      tokens_.expect(")");
    } else if (tokens_.take_if(".")) {
      formula_.uses_other_columns = true;
      for (const std::string& name : other_columns_) {
        const Expression column{.kind = Expression::Kind::input, .input = (*input_of_)(name)};
        result.add(term_of({.label = name, .expression = column}));
      }
    } else {
      result.add(term_of(variable()));
      return result;
    }
    if (tokens_.take_if("^")) raise(result);
    return result;
  }

  /// (a + b + c)^2: the terms and their interactions up to that order.
  void raise(TermList& terms) {
    if (terms.terms().size() < 2) tokens_.fail_here("for a power, write I((...)^2).");
    const TermList base = terms;
    for (std::size_t order = whole_number("the order", kMaxFormulaNesting); order > 1; --order) {
      terms.cross_with(base);
    }
  }

  Variable variable() {
    if (tokens_.peek().kind != Token::Kind::name) tokens_.fail_here("expected a column name.");
    const std::size_t start = tokens_.mark();
    const std::string_view function = tokens_.sees_call() ? tokens_.peek().text : "";
    Variable result;
    if (function == "factor" || function == "as.factor") {
      result = factor_call();
    } else if (function == "ns") {
      result = spline_call();
    } else if (function == "offset") {
      result = open_call(Variable::Kind::offset);
      tokens_.expect(")");
    } else {
      result.expression = parse_power(tokens_, *input_of_);
    }
    result.label = tokens_.spelling(start);
    return result;
  }

  Variable open_call(Variable::Kind kind) {
    tokens_.take();
    tokens_.expect("(");
    return {.kind = kind, .label = "", .expression = parse_expression(tokens_, *input_of_)};
  }

  Variable factor_call() {
    Variable result = open_call(Variable::Kind::factor);
    if (result.expression.kind != Expression::Kind::input || !tokens_.take_if(")")) {
      tokens_.fail_here(
          "factor() takes one column name. Option reference chooses its reference level.");
    }
    return result;
  }

  Variable spline_call() {
    Variable result = open_call(Variable::Kind::spline);
    if (!tokens_.take_if(",")) tokens_.fail_here("give the degrees of freedom, as in ns(age, 3).");
    if (tokens_.peek().text == "df") {
      tokens_.take();
      tokens_.expect("=");
    }
    result.spline_df = whole_number("df", kMaxSplineDf);
    tokens_.expect(")");
    return result;
  }

  std::size_t whole_number(std::string_view meaning, std::size_t most) {
    const double value = parse_number(tokens_.peek().text).value_or(0);
    if (!(value >= 1 && value <= static_cast<double>(most)) || value != std::trunc(value)) {
      tokens_.fail_here(meaning, " must be a whole number from 1 to ", most, ".");
    }
    tokens_.take();
    return static_cast<std::size_t>(value);
  }

  Term term_of(Variable variable) {
    const auto [entry, is_new] = positions_.try_emplace(variable.label, formula_.variables.size());
    if (is_new) formula_.variables.push_back(std::move(variable));
    return {entry->second};
  }

  FormulaTokens tokens_;
  std::span<const std::string> other_columns_;
  const InputOf* input_of_;
  Formula formula_;
  std::map<std::string, std::size_t> positions_;
};

void drop_unused_variables(Formula& formula) {
  std::map<std::size_t, std::size_t> new_positions;
  for (const Term& term : formula.terms) {
    for (const std::size_t index : term) new_positions[index] = 0;
  }
  std::vector<Variable> used;
  for (auto& [index, position] : new_positions) {
    position = used.size();
    used.push_back(std::move(formula.variables[index]));
  }
  formula.variables = std::move(used);
  for (Term& term : formula.terms) {
    for (std::size_t& index : term) index = new_positions[index];
  }
}

void assign_inputs(Expression& expression, std::span<const std::string> names,
                   const InputOf& input_of) {
  if (expression.kind == Expression::Kind::input) {
    expression.input = input_of(names[expression.input]);
  }
  for (Expression& operand : expression.operands) assign_inputs(operand, names, input_of);
}

}  // namespace

Formula parse_formula(std::string_view option, std::string_view text,
                      std::span<const std::string> other_columns, const InputOf& input_of) {
  std::vector<std::string> names;
  const InputOf note_name = [&](std::string_view name) {
    names.emplace_back(name);
    return names.size() - 1;
  };
  Formula formula = FormulaParser(FormulaTokens(option, text), other_columns, note_name).parse();
  drop_unused_variables(formula);
  for (Variable& variable : formula.variables) assign_inputs(variable.expression, names, input_of);
  return formula;
}

}  // namespace plateau
