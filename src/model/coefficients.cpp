#include "model/coefficients.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace plateau {
namespace {

bool is_parameter(const Design& design) {
  return design.spec.name != "incidence" && design.spec.name != "latency";
}

Coefficient named(const Design& design, const DesignColumn& column) {
  const std::string& name = design.spec.name;
  if (!is_parameter(design)) return {.part = name, .term = column.name, .scale = ""};
  return {.part = "baseline",
          .term = column.is_intercept() ? name : concat(name, ":", column.name),
          .scale = ""};
}

/// That of a slope. An intercept's is the same without the word "ratio".
std::string slope_scale(const Model& model, const Design& design) {
  if (is_parameter(design)) return design.spec.name.starts_with("log_") ? "log ratio" : "identity";
  if (design.spec.name == "latency") return std::string(model.latency->coefficient_scale());
  return std::string(model.link == Link::logit ? "log odds ratio"
                                               : kLinkNames[static_cast<std::size_t>(model.link)]);
}

/// The derivatives of the user's coefficient `index` in the centred ones.
void set_gradient(const Design& design, const DesignColumn& column, std::size_t index,
                  std::span<double> gradient) {
  std::ranges::fill(gradient, 0.0);
  gradient[index] = 1;
  for (std::size_t j = 1; column.is_intercept() && j < design.columns.size(); ++j)
    gradient[index + j] = -design.columns[j].centre;
}

/// Calls visit(index, shift) for each intercept, with what centring added to it.
template <class Visit>
void for_each_intercept(const Encoding& encoding, const std::vector<double>& coefficients,
                        Visit visit) {
  std::size_t first = 0;
  for (const Design& design : encoding.designs) {
    if (!design.columns.empty() && design.columns[0].is_intercept())
      visit(first, design.centre_shift(&coefficients[first]));
    first += design.columns.size();
  }
}

}  // namespace

bool is_intercept(const Encoding& encoding, std::size_t coefficient) {
  for (const Design& design : encoding.designs) {
    if (coefficient < design.columns.size()) return design.columns[coefficient].is_intercept();
    coefficient -= design.columns.size();
  }
  return false;
}

Matrix uncentring(const Encoding& encoding) {
  Matrix gradients(encoding.coefficient_count(), encoding.coefficient_count());
  std::size_t index = 0;
  for (const Design& design : encoding.designs) {
    for (const DesignColumn& column : design.columns) {
      set_gradient(design, column, index, gradients.column(index));
      ++index;
    }
  }
  return transposed(gradients);
}

std::vector<double> to_user_scale(const Encoding& encoding, std::vector<double> centred) {
  for_each_intercept(encoding, centred,
                     [&](std::size_t index, double shift) { centred[index] -= shift; });
  return centred;
}

void assign_coefficients(const Encoding& encoding, const CoefficientValues& values,
                         std::vector<double>& centred) {
  for (const auto& [index, value] : values) centred[index] = value;
  for_each_intercept(encoding, centred, [&](std::size_t index, double shift) {
    if (values.contains(index)) centred[index] += shift;
  });
}

std::vector<std::string> coefficient_names(const Encoding& encoding) {
  std::vector<std::string> names;
  for (const Design& design : encoding.designs) {
    for (const DesignColumn& column : design.columns) {
      const Coefficient coefficient = named(design, column);
      names.push_back(concat(coefficient.part, ":", coefficient.term));
    }
  }
  return names;
}

std::vector<Coefficient> list_coefficients(const Model& model) {
  std::vector<double> gradient(model.coefficients.size());
  const std::vector<double> estimates = to_user_scale(model.encoding, model.coefficients);
  const bool is_monotone = model.latency && model.latency->has_positive_parameters();
  std::vector<Coefficient> result;
  for (const Design& design : model.encoding.designs) {
    for (const DesignColumn& column : design.columns) {
      const std::size_t index = result.size();
      Coefficient coefficient = named(design, column);
      coefficient.scale = slope_scale(model, design);
      const bool is_ratio = coefficient.scale.ends_with(" ratio");
      const bool is_level = design.is_part_of_constant(column);
      coefficient.is_log = is_ratio && (!is_level || is_parameter(design));
      if (is_ratio && is_level) coefficient.scale.resize(coefficient.scale.rfind(' '));
      coefficient.fixed = model.is_fixed(index);
      coefficient.is_positive = is_monotone && is_parameter(design);
      coefficient.estimate =
          model.posterior() != nullptr
              ? model.posterior()->at("estimate", "a sampled model").numbers[index]
              : estimates[index];
      set_gradient(design, column, index, gradient);
      coefficient.standard_error =
          coefficient.fixed ? kMissing : model.uncertainty.standard_error(gradient);
      coefficient.diverged = !coefficient.fixed && model.uncertainty.diverges(gradient);
      result.push_back(std::move(coefficient));
    }
  }
  return result;
}

Matrix coefficient_covariance(const Model& model) {
  if (model.uncertainty.coverage() == Coverage::nothing) {
    fail(Fault::argument, "The model's coefficients have no covariance: see its warnings.");
  }
  Matrix covariance = congruent(uncentring(model.encoding), model.uncertainty.covariance().regular);
  const std::vector<Coefficient> all = list_coefficients(model);
  for (std::size_t j = 0; j < all.size(); ++j) {
    if (!std::isnan(all[j].standard_error)) continue;
    for (std::size_t i = 0; i < all.size(); ++i)
      covariance(i, j) = covariance(j, i) = all[j].fixed ? 0 : kMissing;
  }
  return covariance;
}

Model with_coefficients(const Model& model, std::span<const double> values) {
  const std::size_t size = model.encoding.coefficient_count();
  if (values.size() != size ||
      !std::ranges::all_of(values, [](double x) { return std::isfinite(x); })) {
    fail(Fault::argument, "The model takes ", size,
         " finite coefficients, in the order of its table of coefficients, but was given ",
         values.size(), values.size() == size ? ", not all finite." : ".");
  }
  Model result = model;
  CoefficientValues all;
  for (const double value : values) all.emplace(all.size(), value);
  result.coefficients.resize(size);
  assign_coefficients(model.encoding, all, result.coefficients);
  result.fixed.resize(size);
  std::iota(result.fixed.begin(), result.fixed.end(), std::size_t{0});
  result.uncertainty = {{Matrix(size, size), Matrix(size, 0)}, {}};
  result.ensemble.clear();
  result.report = {.settings = model.report.settings};
  result.report.statistics.add_cell("optimum", "specified");
  return result;
}

Table terms_table(const std::vector<Coefficient>& coefficients) {
  Table table;
  table.add(column_of("part", coefficients, &Coefficient::part));
  table.add(column_of("term", coefficients, &Coefficient::term));
  return table;
}

void add_coefficient_columns(const Encoding& encoding, const Matrix& matrix, Table& table) {
  std::size_t j = 0;
  for (std::string& name : coefficient_names(encoding))
    table.add(number_column(std::move(name), matrix.column(j++)));
}

}  // namespace plateau
