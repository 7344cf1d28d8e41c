#include "report/model_tables.hpp"

#include <cmath>

#include "model/coefficients.hpp"

namespace plateau {
namespace {

/// A column with one entry per item.
template <class Items, class Function>
Column column_of(std::string name, const Items& items, Function cell) {
  using Cell = std::decay_t<std::invoke_result_t<Function, const typename Items::value_type&>>;
  std::vector<Cell> cells;
  cells.reserve(items.size());
  for (const auto& item : items) cells.push_back(std::invoke(cell, item));
  if constexpr (std::is_same_v<Cell, double>) {
    return number_column(std::move(name), cells);
  } else {
    return text_column(std::move(name), cells);
  }
}

Table terms_table(const std::vector<Coefficient>& coefficients) {
  Table table;
  table.add(column_of("part", coefficients, &Coefficient::part));
  table.add(column_of("term", coefficients, &Coefficient::term));
  return table;
}

Table coefficients_table(const Model& model) {
  const std::vector<Coefficient> all = list_coefficients(model);
  const double z = two_sided_z(model.level());
  const auto limit = [](double multiple) {
    return [multiple](const Coefficient& c) { return c.estimate + multiple * c.standard_error; };
  };
  const auto as_ratio = [](auto value) {
    return [value](const Coefficient& c) {
      return c.is_log_ratio ? std::exp(std::invoke(value, c)) : kMissing;
    };
  };
  Table table = terms_table(all);
  table.add(column_of("estimate", all, &Coefficient::estimate));
  table.add(column_of("se", all, &Coefficient::standard_error));
  table.add(column_of("lower", all, limit(-z)));
  table.add(column_of("upper", all, limit(z)));
  table.add(column_of("p", all, [](const Coefficient& c) {
    return 2 * normal_cdf(-std::abs(c.estimate / c.standard_error));
  }));
  table.add(column_of("scale", all, &Coefficient::scale));
  table.add(column_of("ratio", all, as_ratio(&Coefficient::estimate)));
  table.add(column_of("ratio_lower", all, as_ratio(limit(-z))));
  table.add(column_of("ratio_upper", all, as_ratio(limit(z))));
  return table;
}

Table square_table(const Model& model, const Matrix& matrix) {
  const std::vector<Coefficient> all = list_coefficients(model);
  Table table = terms_table(all);
  for (std::size_t j = 0; j < all.size(); ++j) {
    table.add(number_column(concat(all[j].part, ":", all[j].term), matrix.column(j)));
  }
  return table;
}

/// For covariates and offsets of zero, and factors at their reference levels.
Table baseline_table(const Model& model) {
  const std::size_t design = model.latency_design();
  const double* coefficients = model.coefficients.data() + model.encoding.first_coefficient(design);
  return model.latency->baseline_table(-model.encoding.designs[design].centre_shift(coefficients));
}

Table warnings_table(const Warnings& warnings) {
  Table table;
  table.add(column_of("code", warnings, &Warning::code));
  table.add(column_of("message", warnings, &Warning::message));
  return table;
}

/// A row per numeric input and per level of a factor.
Table inputs_table(const Encoding& encoding) {
  struct Entry {
    std::string name;
    std::string level = {};
    double minimum = kMissing;
    double maximum = kMissing;
  };
  std::vector<Entry> entries;
  for (const Input& input : encoding.inputs) {
    if (input.levels.empty()) entries.push_back({input.name, "", input.minimum, input.maximum});
    for (std::size_t level = 0; level < input.levels.size(); ++level) {
      entries.push_back({input.name, input.level_name(level)});
    }
  }
  Table table;
  table.add(column_of("name", entries, &Entry::name));
  table.add(column_of("level", entries, &Entry::level));
  table.add(column_of("minimum", entries, &Entry::minimum));
  table.add(column_of("maximum", entries, &Entry::maximum));
  return table;
}

}  // namespace

Table model_table(const Model& model, std::string_view name) {
  if (name == "statistics") return model.report.statistics;
  if (name == "coefficients") return coefficients_table(model);
  if (name == "cure_fraction") return model.report.cure_fraction;
  if (name == "warnings") return warnings_table(model.report.warnings);
  if (name == "covariance") return square_table(model, coefficient_covariance(model));
  if (name == "baseline") return baseline_table(model);
  if (name == "inputs") return inputs_table(model.encoding);
  const std::vector<std::string> names(kModelTableNames.begin(), kModelTableNames.end());
  fail(Fault::argument, "A model has no table ", in_quotes(name), ". Its tables are ", join(names),
       ".");
}

}  // namespace plateau
