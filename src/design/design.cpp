#include "design/design.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/limits.hpp"

namespace plateau {
namespace {

struct NamedAtom {
  std::string name;
  Atom atom;
};

bool is_factor(const Variable& variable, std::span<const Input> inputs) {
  return variable.kind == Variable::Kind::factor ||
         (variable.expression.kind == Expression::Kind::input &&
          !inputs[variable.expression.input].labels.empty());
}

std::vector<NamedAtom> level_atoms(const Variable& variable, const Input& input, bool contrasts) {
  std::vector<NamedAtom> atoms;
  // A lone level has no contrast; it stays, to be reported as constant.
  const std::size_t first = contrasts && input.levels.size() > 1 ? 1 : 0;
  for (std::size_t level = first; level < input.levels.size(); ++level) {
    atoms.push_back({variable.label + input.level_name(level),
                     {Atom::Kind::level, variable.expression, input.levels[level]}});
  }
  return atoms;
}

std::vector<NamedAtom> numeric_atoms(const Variable& variable, const KnotsByLabel& knots) {
  if (variable.kind != Variable::Kind::spline) {
    return {{variable.label, {Atom::Kind::number, variable.expression}}};
  }
  std::vector<NamedAtom> atoms;
  for (PiecewiseCubic& function : natural_spline_basis(knots.at(variable.label))) {
    atoms.push_back({concat(variable.label, atoms.size() + 1),
                     {Atom::Kind::spline, variable.expression, 0, std::move(function)}});
  }
  return atoms;
}

/// Every column times every atom, the columns varying fastest.
std::vector<DesignColumn> multiply(const std::vector<DesignColumn>& columns,
                                   const std::vector<NamedAtom>& atoms) {
  std::vector<DesignColumn> products;
  for (const NamedAtom& named : atoms) {
    for (DesignColumn column : columns) {
      const bool plain = column.atoms.empty() && named.atom.kind == Atom::Kind::number &&
                         named.atom.expression.kind == Expression::Kind::input;
      column.plain_input = plain ? named.atom.expression.input : DesignColumn::kNotPlain;
      column.name = column.atoms.empty() ? named.name : concat(column.name, ":", named.name);
      column.atoms.push_back(named.atom);
      products.push_back(std::move(column));
    }
  }
  return products;
}

}  // namespace

std::vector<Range> Design::terms() const {
  std::vector<Range> runs;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (j == 0 || columns[j].term != columns[j - 1].term) runs.push_back({j, j});
    ++runs.back().end;
  }
  return runs;
}

bool Design::is_part_of_constant(const DesignColumn& column) const {
  if (has_constant) return column.is_intercept();
  return column.atoms.size() == 1 && column.atoms[0].kind == Atom::Kind::level &&
         column.atoms[0].expression == columns[0].atoms[0].expression;
}

double Design::centre_shift(const double* coefficients) const {
  double shift = 0;
  for (const DesignColumn& offset : offsets) shift += offset.centre;
  for (const DesignColumn& column : columns) shift += *coefficients++ * column.centre;
  return shift;
}

Design expand_formula(DesignSpec spec, const Formula& formula, std::span<const Input> inputs,
                      const KnotsByLabel& knots) {
  Design design{.spec = std::move(spec)};
  design.has_constant = formula.intercept || design.spec.baseline_is_intercept;
  const DesignColumn one{.name = "(Intercept)"};
  if (formula.intercept && !design.spec.baseline_is_intercept) design.columns.push_back(one);

  // A factor drops its reference level where the rest of its term is already in the model.
  std::set<Term> present(formula.terms.begin(), formula.terms.end());
  if (design.has_constant) present.insert(Term{});

  for (const Term& term : formula.terms) {
    std::vector<DesignColumn> columns{one};
    std::string label;
    for (const std::size_t index : term) {
      const Variable& variable = formula.variables[index];
      variable.expression.list_inputs(design.inputs);
      label += concat(label.empty() ? "" : ":", variable.label);
      Term rest = term;
      std::erase(rest, index);
      const bool factor = is_factor(variable, inputs);
      const std::vector<NamedAtom> atoms =
          factor ? level_atoms(variable, inputs[variable.expression.input], present.contains(rest))
                 : numeric_atoms(variable, knots);
      if (factor && rest.empty()) present.insert(rest);  // all its levels add up to a constant
      if (design.columns.size() + columns.size() * atoms.size() > kMaxCandidates) {
        fail(Fault::limit, "Formula ", design.spec.name, " expands to more than the limit of ",
             kMaxCandidates, " columns, at ", variable.label,
             ". Merge levels or drop interactions.");
      }
      columns = multiply(columns, atoms);
    }
    for (DesignColumn& column : columns) column.term = label;
    const bool is_offset = formula.variables[term[0]].kind == Variable::Kind::offset;
    std::ranges::move(columns, std::back_inserter(is_offset ? design.offsets : design.columns));
  }
  if (design.spec.as_features) {
    design.features = std::exchange(design.columns, {});
    std::erase_if(design.features,
                  [](const DesignColumn& column) { return column.is_intercept(); });
  }
  std::ranges::sort(design.inputs);
  design.inputs.erase(std::unique(design.inputs.begin(), design.inputs.end()), design.inputs.end());
  return design;
}

}  // namespace plateau
