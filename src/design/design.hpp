// The columns of one linear predictor, as functions of a patient's inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "design/formula.hpp"
#include "design/inputs.hpp"
#include "numerics/natural_spline.hpp"
#include "support/job.hpp"

namespace plateau {

/// One multiplicand of a design column.
struct Atom {
  enum class Kind { number, level, spline };

  Kind kind = Kind::number;
  Expression expression;
  double level = 0;
  PiecewiseCubic spline = {};

  bool operator==(const Atom&) const = default;

  template <class Inputs>
  double value(const Inputs& inputs) const {
    const double x = expression.evaluate(inputs);
    if (kind == Kind::number) return x;
    return kind == Kind::level ? static_cast<double>(x == level) : spline(x);
  }
};

struct DesignColumn {
  static constexpr std::size_t kNotPlain = SIZE_MAX;

  std::size_t plain_input = kNotPlain;  ///< set if the column is just an input
  double centre = 0;                    ///< subtracted from every value, to keep sums accurate
  std::vector<Atom> atoms = {};         ///< their product; none for the intercept
  std::string name;
  std::string term = {};  ///< of the formula, which may have several columns

  bool is_intercept() const { return atoms.empty(); }
  void list_inputs(std::vector<std::size_t>& inputs) const {
    for (const Atom& atom : atoms) atom.expression.list_inputs(inputs);
  }
  bool same_as(const DesignColumn& other) const {
    return name == other.name && atoms == other.atoms;
  }

  template <class Inputs>
  double value(const Inputs& inputs) const {
    if (plain_input != kNotPlain) return inputs[plain_input];
    double product = 1;
    for (const Atom& atom : atoms) product *= atom.value(inputs);
    return product;
  }
};

/// A formula and its role in a model.
struct DesignSpec {
  std::string name;  ///< "incidence", "latency" or a distribution's parameter
  std::string formula;
  bool baseline_is_intercept = false;  ///< as in a Cox model
  bool keeps_origin = false;  ///< nothing could absorb the columns' centres, so they get none
  bool as_features = false;   ///< the columns get no coefficients: strata, or a kernel's covariate
};

struct Design {
  DesignSpec spec;
  bool has_constant = true;  ///< an intercept or a baseline, which absorbs the centres
  std::vector<DesignColumn> columns = {};
  std::vector<DesignColumn> offsets = {};
  std::vector<DesignColumn> features = {};
  std::vector<std::size_t> inputs = {};  ///< those that the formula reads, ascending

  /// `coefficients` are for the centred columns.
  double predictor(const double* patient, const double* coefficients) const {
    double sum = 0;
    for (const DesignColumn& offset : offsets) sum += offset.value(patient) - offset.centre;
    for (const DesignColumn& column : columns) {
      const double coefficient = *coefficients++;
      // A column that was not selected need not have a value.
      if (coefficient != 0) sum += coefficient * (column.value(patient) - column.centre);
    }
    return sum;
  }

  /// The runs of columns that make up each term.
  std::vector<Range> terms() const;

  /// The intercept or, without one, a level of the leading factor, which stands in for it.
  bool is_part_of_constant(const DesignColumn& column) const;

  /// What centring took out of the predictor.
  double centre_shift(const double* coefficients) const;
};

/// Each spline's knots, by the label of its variable.
using KnotsByLabel = std::map<std::string, std::vector<double>>;

/// Expands terms into columns, coding factors as R does.
Design expand_formula(DesignSpec spec, const Formula& formula, std::span<const Input> inputs,
                      const KnotsByLabel& knots);

}  // namespace plateau
